"""Random Java methods, and random edits of them, for property tests."""

from hypothesis import strategies as st

names = st.sampled_from(["a", "b", "count", "maxSize", "LIMIT"])
expressions = st.recursive(
    names | st.sampled_from(["0", "1", "42", "null", "true", '"x y"']),
    lambda inner: st.one_of(
        st.builds("{} {} {}".format, inner, st.sampled_from(["+", "*", "==", "&&", "<="]), inner),
        st.builds("f ( {} , {} )".format, inner, inner),
        st.builds("{} . g ( {} )".format, names, inner),
        st.builds("! ( {} )".format, inner),
    ),
    max_leaves=4,
)
statements = st.recursive(
    st.one_of(
        st.builds("{} = {} ;".format, names, expressions),
        st.builds("int {} = {} ;".format, names, expressions),
        st.builds("return {} ;".format, expressions),
        st.just("break ;"),
    ),
    lambda inner: st.one_of(
        st.builds("if ( {} ) {{ {} }}".format, expressions, inner),
        st.builds("if ( {} ) {{ {} }} else {{ {} }}".format, expressions, inner, inner),
        st.builds("while ( {} ) {{ {} {} }}".format, expressions, inner, inner),
        st.builds("try {{ {} }} catch ( E e ) {{ }}".format, inner),
    ),
    max_leaves=4,
)


def method(body):
    return f"int m ( int a ) {{ {' '.join(body)} }}"


@st.composite
def method_pairs(draw):
    """Two methods, with a space between all tokens, that draw their statements from one small pool."""
    pool = draw(st.lists(statements, min_size=1, max_size=5))
    bodies = st.lists(st.sampled_from(pool), max_size=6)
    return method(draw(bodies)), method(draw(bodies))
