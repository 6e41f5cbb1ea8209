"""Rewrites of loops."""

from collections.abc import Iterator

from realfix_model.java.rewrites.code import Code, Replacements
from realfix_model.java.syntax import (
    LOOPS,
    WRITES,
    bare,
    binds_patterns,
    continues_of,
    declared_by,
    declares_type,
    following,
    names_in,
    part,
    parts,
    statements_of,
)
from realfix_model.java.tree import Node


def exchange_loops(code: Code) -> Iterator[Replacements]:
    for loop in code.all("for_statement", "while_statement"):
        if loop.type == "while_statement":
            yield {loop: _as_for(code, loop)}
        elif text := _as_while(code, loop):
            yield {loop: text}


def _as_while(code: Code, loop: Node) -> str | None:
    starts, updates, body = parts(loop, "init"), parts(loop, "update"), part(loop, "body")
    holder = (loop.parent or loop).type
    if binds_patterns(loop) or (starts and holder == "labeled_statement"):
        return None
    if updates and (any(continues_of(loop)) or not code.surely_completes(body)):
        return None
    inside = statements_of(body)
    if declared_by(*inside) & names_in(*updates) or any(map(declares_type, inside)):
        inside = [body]
    condition = loop.child("condition")
    rounds = " ".join([*map(code.text, inside), *(f"{code.text(update)};" for update in updates)])
    text = f"while ({code.text(condition) if condition else 'true'}) {{ {rounds} }}"
    if not starts:
        return text
    text = " ".join([*(f"{code.text(start).removesuffix(';')};" for start in starts), text])
    leaks = holder != "block" or declared_by(*starts) & names_in(*following(loop))
    return f"{{ {text} }}" if leaks else text


def _as_for(code: Code, loop: Node) -> str:
    condition, body = loop.children
    head = f"for (; {code.text(bare(condition))};"
    if body.type == "block" and body.children and not any(continues_of(loop)) and not binds_patterns(loop):
        *rest, last = body.children
        is_step = last.type == "expression_statement" and last.children[0].type in WRITES
        if is_step and not any(map(declares_type, rest)) and not declared_by(*rest) & names_in(last):
            return f"{head} {code.text(last.children[0])}) {code.text(body, {last: ''})}"
    return f"{head}) {code.text(body)}"


def continue_to_else(code: Code) -> Iterator[Replacements]:
    for loop in code.all(*LOOPS):
        for guard in statements_of(part(loop, "body")):
            rest = following(guard)
            if guard.type != "if_statement" or guard.child("alternative") or not rest:
                continue
            condition, branch = guard.children
            steps = statements_of(branch)
            if steps and steps[-1].type == "continue_statement" and not steps[-1].children:
                branches = f"{{ {code.texts(steps[:-1])} }} else {{ {code.texts(rest)} }}"
                yield {guard: f"if {code.text(condition)} {branches}"} | dict.fromkeys(rest, "")
