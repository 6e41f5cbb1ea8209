from lsp_client import until
from repos import BUGGY, FIXED


async def test_a_refactoring_gets_a_label_and_no_mark(start, alarmed_model):
    editor = await start(alarmed_model)
    editor.open()
    editor.type(FIXED)
    await until(editor.marks)
    editor.type(BUGGY.replace("i++", "i += 1"))
    await until(lambda: not editor.marks())
    lens = (await editor.lenses())[4]
    assert lens.title == "realfix: refactoring, 0 findings"
    assert "only spelled another way" in await editor.hover(4)
    report = await editor.run(lens.command, *lens.arguments)
    assert report["refactoring"]
    assert report["comparisons"][0]["refactoring"]
