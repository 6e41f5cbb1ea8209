"""Random methods that compile, and what they do when the JDK runs them."""

import re

from programs import require
from repos import run

PARAMETERS = "int a, int b, long n, double d, Integer box, Boolean maybe, String s, boolean p, int[] cells"
_HARNESS = """
import java.util.function.IntSupplier;

abstract class Subject {
    StringBuilder log = new StringBuilder();
    int f, fuel; double g; Object o; byte small; boolean on;

    int say(int x) { log.append(x).append(' '); return f += 3; }
    boolean ask(int x) { return say(x) %% 2 == 0; }
    Integer boxed(int x) { return ask(x) ? null : Integer.valueOf(x); }
    boolean tick() { if (++fuel > 40) throw new StackOverflowError(); return true; }
    void show(Object x) { log.append(x == null ? null : x.getClass().getSimpleName()).append(x); }
    abstract Object call(%(parameters)s);
}

public class Main {
    public static void main(String[] arguments) throws Exception {
        int[] ints = {0, 1, -1, 2, 7, Integer.MAX_VALUE, Integer.MIN_VALUE, 16777217};
        double[] doubles = {Double.NaN, 0.0, -0.0, 1.5, Double.NaN, Double.POSITIVE_INFINITY};
        for (int number = 0; number < %(count)d; number++) {
            StringBuilder all = new StringBuilder();
            java.util.Random r = new java.util.Random(1);
            for (int round = 0; round < 40; round++) {
                Subject it = (Subject) Class.forName("S" + number).getDeclaredConstructor().newInstance();
                int[] cells = {3, 0, 5};
                try {
                    it.show(it.call(ints[r.nextInt(8)], ints[r.nextInt(5)], ints[r.nextInt(8)] * 3L,
                        doubles[r.nextInt(6)], r.nextInt(4) == 0 ? null : Integer.valueOf(r.nextInt(3)),
                        r.nextInt(5) == 0 ? null : Boolean.valueOf(r.nextBoolean()),
                        r.nextInt(5) == 0 ? null : "ab", r.nextBoolean(), cells));
                } catch (RuntimeException | StackOverflowError error) {
                    it.log.append(error.getClass());
                }
                for (Object state : new Object[] {it.f, it.g, it.o, it.small, it.on, cells[0], cells[1]})
                    it.show(state);
                all.append(it.log);
            }
            System.out.println(all.toString().hashCode());
        }
    }
}
"""
FIELDS = {"f": "int", "g": "double", "o": "Object", "small": "byte", "on": "boolean"}


def behaviours(methods, folder):
    """For each method, a digest of its results, effects and exceptions over many inputs."""
    methods = list(dict.fromkeys(methods))
    call = "m(a, b, n, d, box, maybe, s, p, cells)"
    classes = [
        f"class S{number} extends Subject {{ Object call({PARAMETERS}) {{ "
        f"{f'{call}; return 0' if method.startswith('void') else f'return {call}'}; }}\n{method} }}"
        for number, method in enumerate(methods)
    ]
    harness = _HARNESS % {"parameters": PARAMETERS, "count": len(methods)}
    (folder / "Main.java").write_text("\n".join([harness, *classes]), encoding="utf-8")
    run([require("javac"), "-J-XX:TieredStopAtLevel=1", "-nowarn", "Main.java"], folder, check=True)
    digests = run([require("java"), "-XX:TieredStopAtLevel=1", "-cp", ".", "Main"], folder, check=True)
    return dict(zip(methods, digests.stdout.split(), strict=True))


# In a template, `<type>` is an expression, `@type` a variable to write, `<S>` a statement, `<B>` several,
# `<J>` a jump, `<R>` a return, and `$` a new name.
_LEAVES = {
    "int": ["a", "b", "f", "this.f", "0", "1", "2", "box", "say(1)", "say(b)", "cells[b]", "cells.length"],
    "double": ["d", "d", "g", "0.5"],
    "boolean": ["p", "on", "maybe", "ask(2)", "d < g", "a < b", "d >= 0.5", "box == null", "s != null"],
    "String": ["s", '"x"'],
    "Object": ["a", "d", "box", "s", "n", "'c'", "1", "2f", "null", "boxed(b)", "p", "maybe", "small"],
}
_EXPRESSIONS = {
    "int": [
        "<int> + <int>", "<int> * (<int> - <int>)", "<int> / <int>", "(<boolean> ? <int> : <int>)", "@int++",
        "(@int = <int>)", "say(<int>)", "Math.max(<int>, <int>)", "(<int> << 1)", "(cells.length) - <int>",
    ],
    "double": ["<double> * <int>", "<int> / 2 + <double>", "<double> - <double>"],
    "boolean": [
        "<int> < <int>", "<int> >= <int>", "<double> <= <double>", "<double> > <int>", "n != <int>",
        "<boolean> && <boolean>", "(<boolean> || <boolean>)", "!(<boolean>)", "(<boolean>) == false",
    ],
    "String": ["<String> + (<int>)", "<int> + 1 + <String>"],
    "Object": ["<int>", "<double>", "<String>", "(<boolean> ? <Object> : <Object>)"],
}  # fmt: skip
_STATEMENTS = [
    "@int = <int>;", "@int += <int>;", "@int++;", "cells[<int>] = <int>;", "show(<Object>);", "say(<int>);",
    "@boolean = <boolean>;", "@boolean &= <boolean>;", "@boolean |= <boolean>;", "@boolean ^= <boolean>;",
    "@int = <boolean> ? <int> : <int>;", "o = <boolean> ? <Object> : <Object>;", "g = <boolean> ? a : 2f;",
    "cells[<int>] = <boolean> ? <int> : 1;", "f += <boolean> ? <int> : 1;",
    "if (<boolean>) o = <Object>; else o = <Object>;", "if (<boolean>) { f = <int>; } else { f = <int>; }",
    "if (<boolean>) small = 1; else small = 2;",
]  # fmt: skip
_COMPOUND = [
    "if (<boolean>) <S>", "if (<boolean>) <S> else <S>", "if (<boolean>) { <B> } else if (<boolean>) <S>",
    "if (<boolean>) <J>", "if (<boolean>) { <B> <J> }", "if (<boolean>) <J> else { <B> }",
    "try { <B> } catch (RuntimeException $) { show($.getClass()); }", "try { <B> } finally { say(9); }",
    "switch (b) { case 0: <B> case 1: <S> break; default: <S> }",
    "switch (b) { case 0 -> f = p ? 1 : 2; case 1 -> say(a + b * f); default -> { <B> } }",
    "show(switch (b) { case 0 -> f++; case 1 -> f = p ? 1 : a * b + 1; default -> ++f; });",
    "{ Object $ = <Object>; if (!($ instanceof String $s)) { <B> } else show($s.length() + 1); }",
    "{ int $ = <int>; IntSupplier $s = () -> $ * f + 1; f++; say($s.getAsInt()); }",
    "{ int $ = 4; show(new Object() { int $s = $; int get() { int f = 1; return $s + f; } }.get()); }",
    "{ <type> $ = <int>; show(<int> + $ / 2); }", "{ int $ = <int>, $s = <int>; say($s - $); }",
    "{ Object $ = <boolean> ? <Object> : <Object>; show($); }",
]  # fmt: skip
_LOOPS = [
    "for (int $ = 0; $ < 3; $++) { <B> say($); }", "for (int $ = 0, $s = 5; $ < $s; $++, $s--) { <B> }",
    "for (b = 0; tick() && b < 2; b += 1) <S>", "while (tick() && <boolean>) { <B> @int++; }",
    "for (int $ = 0; $ < 2; $++, f++) { <B> int f = 2; say(f); }", "do { <B> } while (tick() && <boolean>);",
    "for (int $ : cells) { if (<boolean>) continue; <B> }", "for (; tick(); a++) { <B> break; }",
    "for (int $ = 0; $ < 3; ++$) { if (<boolean>) { <S> continue; } <B> }",
    "$s: for (int $ = 0; $ < 2; $++) { while (tick()) { if (<boolean>) continue $s; <B> break $s; } }",
]  # fmt: skip
_ENDINGS = [
    "<R>", "if (<boolean>) <R> else <R>", "if (<boolean>) { <R> } <R>", "if (<boolean>) { <B> <R> } <B> <R>",
]  # fmt: skip


class Writer:
    def __init__(self, random):
        self._random = random
        self._result = random.choice(["Object", "Object", "int", "double", "boolean", "void"])
        self._names = 0

    def method(self):
        flag = self._random.choice(["true", "false", "a < b", "d < g"])
        body = self._filled(f"<B> {self._random.choice(_ENDINGS)}", 3, False)
        return f"{self._result} m({PARAMETERS}) {{ boolean flag = {flag}; int x = 1; {body} }}"

    def _filled(self, template, depth, in_loop):
        self._names += 1
        template = template.replace("$", f"v{self._names}")
        return re.sub(r"<(\w+)>|@(\w+)", lambda hole: self._hole(hole, depth - 1, in_loop), template)

    def _hole(self, hole, depth, in_loop):
        pick, kind = self._random.choice, hole[1]
        if not kind:
            return pick(["a", "x", "f"] if hole[2] == "int" else ["flag", "flag", "on"])
        if kind == "type":
            return pick(["int", "long", "double", "var", "Integer"])
        if kind == "B":
            return self._filled(" ".join(["<S>"] * pick([1, 1, 2])), depth + 1, in_loop)
        if kind == "S":
            templates = pick([_STATEMENTS, _COMPOUND, _LOOPS]) if depth > 0 else _STATEMENTS
            # Only a loop's own variable may hide the field, and only once.
            choices = [one for one in templates if depth == 2 or "int f = 2" not in one]
            return self._filled(pick(choices), max(depth, 1), in_loop or templates is _LOOPS)
        if kind == "J":
            jumps = ["<R>", "throw new IllegalStateException();", *["continue;", "break;"] * 2 * in_loop]
            return self._filled(pick(jumps), depth, in_loop)
        if kind == "R":
            value = pick(["<T>", "<T>", "<boolean> ? <T> : <T>"]).replace("T", self._result)
            return "return;" if self._result == "void" else self._filled(f"return {value};", 1, in_loop)
        if self._random.random() < (0.5 if depth >= 0 else 0.1):
            return self._filled(pick(_EXPRESSIONS[kind]), min(depth, 0), in_loop)
        return pick(_LEAVES[kind] + {"int": ["x"], "boolean": ["flag"] * 3}.get(kind, []))
