// Names are written in full, because imports cannot follow the solution's code.
final class JudgeDriverIo {
    private final java.io.BufferedReader input;
    private final StringBuilder output = new StringBuilder();

    JudgeDriverIo() throws java.io.IOException {
        input = new java.io.BufferedReader(new java.io.InputStreamReader(System.in, "UTF-8"));
    }

    String readString() throws java.io.IOException {
        String line = input.readLine();
        return line == null ? "" : line;
    }

    char readChar() throws java.io.IOException {
        return readString().charAt(0);
    }

    int readInt() throws java.io.IOException {
        return Integer.parseInt(readString().trim());
    }

    long readLong() throws java.io.IOException {
        return Long.parseLong(readString().trim());
    }

    double readDouble() throws java.io.IOException {
        return Double.parseDouble(readString().replace("inf", "Infinity").replace("nan", "NaN"));
    }

    void write(String value) {
        output.append(value).append('\n');
    }

    void write(char value) {
        write(String.valueOf(value));
    }

    void write(long value) {
        write(Long.toString(value));
    }

    void write(double value) {
        if (Double.isNaN(value)) {
            write("nan");
        } else if (Double.isInfinite(value)) {
            write(value > 0 ? "inf" : "-inf");
        } else if (value == 0) {
            write(Double.toString(value));
        } else {
            String digits = shortest(value).stripTrailingZeros().toPlainString();
            write(digits.contains(".") ? digits : digits.concat(".0"));
        }
    }

    // Before Java 19, Double.toString sometimes gives more digits than it needs to.
    private static java.math.BigDecimal shortest(double value) {
        java.math.BigDecimal exact = new java.math.BigDecimal(value);
        // Fifteen digits hold any shorter form too, except among the subnormal numbers.
        boolean tiny = -1e-307 < value && value < 1e-307;
        for (int precision = tiny ? 1 : 15; ; precision++) {
            java.math.BigDecimal rounded =
                    exact.round(new java.math.MathContext(precision, java.math.RoundingMode.HALF_EVEN));
            if (Double.parseDouble(rounded.toString()) == value) return rounded;
        }
    }

    void flush() throws java.io.IOException {
        System.out.write(output.toString().getBytes("UTF-8"));
        System.out.flush();
    }
}
