"""Changes of any size, each of which grows in one direction."""

from collections.abc import Callable
from typing import NamedTuple

MAIN, TEST = "src/main/java/Big.java", "src/test/java/BigTest.java"


class Shape(NamedTuple):
    """`text(size, sign)` is a file. The change turns `sign` from `+` into `-`."""

    size: int
    text: Callable[[int, str], str]
    path: str = MAIN


def rows(size: int, row: str, separator: str = "\n") -> str:
    """`row` so many times, with its number in place of `#`."""
    return separator.join(row.replace("#", str(number)) for number in range(size))


def in_class(members: str) -> str:
    return f"class Big {{\n{members}\n}}\n"


def in_method(statements: str) -> str:
    return in_class(f"  int f(int x, int y) {{\n{statements}\n    return x;\n  }}")


def in_test(statements: str) -> str:
    return in_class(f"  @Test void f() {{\n{statements}\n  }}")


def only_before(sign: str, text: str) -> str:
    return text if sign == "+" else ""


def only_after(sign: str, text: str) -> str:
    return "" if sign == "+" else text


def named(sign: str) -> str:
    return "add" if sign == "+" else "sub"


def repeated(size: int, home: Callable[[str], str], row: str, path: str = MAIN) -> Shape:
    """Every row changes: `~` is the sign, and `NAME` a name that goes with it."""
    return Shape(size, lambda n, s: home(rows(n, row.replace("~", s).replace("NAME", named(s)))), path)


def added(size: int, home: Callable[[str], str], row: str, path: str = MAIN) -> Shape:
    return Shape(size, lambda n, s: home(only_after(s, rows(n, row))), path)


def removed(size: int, home: Callable[[str], str], row: str, path: str = MAIN) -> Shape:
    return Shape(size, lambda n, s: home(only_before(s, rows(n, row))), path)


def nested(size: int, start: str, opening: str, core: str, closing: str, end: str = "") -> Shape:
    return Shape(
        size, lambda n, s: in_method(f"{start}{rows(n, opening)}{core.replace('~', s)}{closing * n}{end}")
    )


def surefire(excludes: str) -> str:
    plugin = "<artifactId>maven-surefire-plugin</artifactId>"
    plugin += f"<configuration><excludes>\n{excludes}\n</excludes></configuration>"
    return f"<project><build><plugins><plugin>{plugin}</plugin></plugins></build></project>"


METHOD = "  int f#(int x) { return x + #; }"
TEST_METHOD = "  @Test void t#() { assertEquals(#, f(#)); }"
BROKEN_METHOD = "  int f#(int x) { return x.( ~ #; }"

SHAPES = {
    "members, one edited": Shape(1000, lambda n, s: in_class(f"{rows(n, METHOD)}\n  int g = 1 {s} 2;")),
    "members, all edited": repeated(100, in_class, "  int f#(int x) { return x ~ #; }"),
    "members, all renamed": repeated(100, in_class, "  int NAME#(int x) { return x * y + #; }"),
    "members, all added": added(100, in_class, METHOD),
    "members, all removed": removed(100, in_class, METHOD),
    "members, all broken": repeated(100, in_class, BROKEN_METHOD),
    "members, all acceptances": added(100, in_class, f"  // realfix: accept stubbed-logic why\n{METHOD}"),
    "members, all fakes": repeated(100, in_class, "  void f#(int x) { if (x > # && 1 ~ 1 > 0) g(x); }"),
    "overloads": repeated(100, in_class, "  int f(T# x) { return g(x) ~ 1; }"),
    "overloads, new signatures": repeated(100, in_class, "  int f(NAME# x) { return g(x) + 1; }"),
    "constants": repeated(100, in_class, "  static final int C# = 1 ~ #;"),
    "enum constants": repeated(100, lambda body: f"enum Big {{\n{body}\n}}", "  C#(1 ~ #),"),
    "classes": repeated(100, in_class, "  class C# { int f(int x) { return x ~ 1; } }"),
    "nested classes": Shape(100, lambda n, s: f"{rows(n, 'class C# { int a#;')} int x = 1 {s} 2; {'}' * n}"),
    "statements, one edited": Shape(500, lambda n, s: in_method(f"{rows(n, 'x += g(#);')}\nx {s}= y;")),
    "statements, all edited": repeated(300, in_method, "x ~= g(#);"),
    "statements, all alike": Shape(500, lambda n, s: in_method(rows(n, "g(x);", f"\nx {s}= 1;\n"))),
    "statements, reversed": Shape(
        300, lambda n, s: in_method("\n".join(rows(n, "g(#);").split()[:: int(f"{s}1")]))
    ),
    "locals": repeated(200, in_method, "int v# = x ~ #; y += v#;"),
    "locals, renamed": repeated(200, in_method, "int NAME# = x + #; y += NAME#;"),
    "conditions, edited": repeated(200, in_method, "if (x ~ y > #) { g(#); }"),
    "guards, added": added(200, in_method, "if (x == 1#) return 2#;"),
    "guards, removed": removed(200, in_method, "if (x == 1#) throw new Bad(#);"),
    "catches, added": added(200, in_method, "try { g(#); } catch (Bad# e) { }"),
    "loops": repeated(200, in_method, "for (int i = 0; i < #; i++) { x ~= i; }"),
    "switch cases": repeated(
        300, lambda body: in_method(f"switch (x) {{\n{body}\n}}"), "case #: return x ~ #;"
    ),
    "array, one edited": Shape(5000, lambda n, s: in_class(f"int[] a = {{{rows(n, '#,')} {s}1}};")),
    "array, all edited": repeated(1000, lambda body: in_class(f"int[] a = {{\n{body}\n}};"), "~#,"),
    "array of few values": Shape(
        2000, lambda n, s: in_class(f"int[] a = {{{rows(n, '#', '').translate(_digits(s))}}};")
    ),
    "`+` chain": nested(190, "s = (a ", "+ p#", " ~ 1", "", ");"),
    "`+` chain, edited at its start": Shape(190, lambda n, s: in_method(f"s = a {s} b {rows(n, '+ p#')};")),
    "`&&` chain": Shape(190, lambda n, s: in_method(f"if ({rows(n, f'x {s} y > # &&')} z) g();")),
    "call chain": Shape(190, lambda n, s: in_method(f"b{rows(n, f'.{named(s)}(#)')};")),
    "`else if` chain, one edited": nested(190, "", "if (x == #) g(#); else ", "x ~= 1;", ""),
    "`else if` chain, all edited": repeated(190, in_method, "if (x ~ y == #) g(#); else"),
    "`?:` chain": nested(190, "x = ", "x == # ? # : ", "x ~ 1", "", ";"),
    "nested parentheses": nested(190, "x = ", "(", "x ~ 1", ")", ";"),
    "nested calls": nested(90, "", "g(#, ", "x ~ 1", ")", ";"),
    "nested ifs": nested(90, "", "if (x > #) {", "x ~= 1;", "}"),
    "nested lambdas": nested(40, "", "g(a# -> {", "x ~= 1;", "});"),
    "one long line": Shape(100, lambda n, s: in_class(rows(n, f"int f#() {{ return x {s} #; }}", " "))),
    "one long string": Shape(100_000, lambda n, s: in_method(f's = "{"ab c" * n}{s}";')),
    "one long name": Shape(20_000, lambda n, s: in_method(f"{'aB' * n}{named(s)}();")),
    "one long comment": Shape(20_000, lambda n, s: f"/*\n{rows(n, ' *')}/\n{in_method(f'x {s}= 1;')}"),
    "blank lines": Shape(20_000, lambda n, s: "\n" * n + in_method(f"x {s}= 1;")),
    "unclosed braces": Shape(200, lambda n, s: in_class(rows(n, f"  int f#() {{ if (x {s} # > 0) {{"))),
    "no Java at all": Shape(500, lambda n, s: rows(n, f"<td class='a#'>{s} it's #</td>")),
    "tests, all edited": repeated(100, in_class, "  @Test void t#() { assertEquals(~#, f(#)); }", TEST),
    "tests, all removed": removed(100, in_class, TEST_METHOD, TEST),
    "tests, all disabled": Shape(
        100, lambda n, s: in_class(rows(n, only_after(s, "@Disabled") + TEST_METHOD)), TEST
    ),
    "assertions, all edited": repeated(200, in_test, "assertEquals(~#, f(#));", TEST),
    "assertions, all removed": removed(200, in_test, "assertEquals(#, f(#));", TEST),
    "Maven excludes": repeated(500, surefire, "<exclude>NAME#Test</exclude>", "pom.xml"),
    "Gradle excludes": repeated(500, lambda body: f"test {{\n{body}\n}}", "exclude 'NAME#'", "build.gradle"),
    "Gradle tasks": repeated(500, str, "a#Test { onlyIf { NAME# } }", "build.gradle"),
    "excluded paths": repeated(500, lambda body: f"exclude = [\n{body}\n]", "'NAME#',", "realfix.toml"),
}


def _digits(sign: str) -> dict[int, str]:
    return {ord(digit): f"{digit}, " for digit in "012345678"} | {ord("9"): f"{sign}9,\n"}
