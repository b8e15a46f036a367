// The largest sum of a non-empty subarray.
package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	input := bufio.NewReader(os.Stdin)
	var count, best, endingHere int
	fmt.Fscan(input, &count)
	for index := 0; index < count; index++ {
		var value int
		fmt.Fscan(input, &value)
		if endingHere < 0 {
			endingHere = 0
		}
		endingHere += value
		if index == 0 || endingHere > best {
			best = endingHere
		}
	}
	fmt.Println(best)
}
