// Only the class, as Topcoder asks for it: the judge adds the entry point.
import java.util.Arrays;

public class OutlineSquares {
    private static final int SIZE = 20;

    public String[] draw(String[] squares) {
        char[][] canvas = new char[SIZE][SIZE];
        for (char[] row : canvas) Arrays.fill(row, '.');
        for (String square : squares) {
            String[] words = square.split(" ");
            int side = Integer.parseInt(words[0]);
            int top = Integer.parseInt(words[1]);
            int left = Integer.parseInt(words[2]);
            for (int step = 0; step < side; step++) {
                canvas[top][left + step] = canvas[top + side - 1][left + step] = 'X';
                canvas[top + step][left] = canvas[top + step][left + side - 1] = 'X';
            }
        }
        String[] lines = new String[SIZE];
        for (int row = 0; row < SIZE; row++) lines[row] = new String(canvas[row]);
        return lines;
    }
}
