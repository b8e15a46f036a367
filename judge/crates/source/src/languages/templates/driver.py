def _judge_driver(method: object, parameters: "list[str]", returns: str) -> None:
    # Imported here, because the solution may have reused any of these names.
    import sys
    from builtins import float, int, iter, list, next, range, str, tuple  # noqa: UP029

    lines = iter(sys.stdin.buffer.read().decode().split("\n"))

    def read(kind: str) -> object:
        line = next(lines, "")
        if kind.endswith("[]"):
            return tuple(read(kind[:-2]) for _ in range(int(line)))
        if kind in ("int", "long"):
            return int(line)
        if kind == "double":
            return float(line)
        return line[0] if kind == "char" else line

    def text(kind: str, value: object) -> str:
        if kind.endswith("[]"):
            if kind == "char[]" and isinstance(value, str):
                value = tuple(value)
            if isinstance(value, (list, tuple)):
                return "".join(text(kind[:-2], element) for element in value)
        elif kind == "double" and isinstance(value, (int, float)):
            digits = str(float(value))
            if "e" in digits:
                from decimal import Decimal

                digits = f"{Decimal(digits):f}"
                digits += "" if "." in digits else ".0"
            return digits + "\n"
        elif value is not None and not isinstance(value, (list, tuple)):
            return f"{value}\n"
        sys.exit(f"driver: expected the method to return {kind}, got {value!r:.200}")

    if not callable(method):
        sys.exit(f"driver: expected a method, got {method!r:.200}")
    result = text(returns, method(*[read(kind) for kind in parameters]))
    sys.stdout.flush()
    sys.stdout.buffer.write(result.encode())
