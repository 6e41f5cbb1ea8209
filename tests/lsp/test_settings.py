from lsprotocol import types

from lsp_client import until
from repos import FIXED


async def test_settings_change_while_the_server_runs(start, alarmed_model, calm_model):
    editor = await start(initialization_options={"model": alarmed_model})
    editor.open(FIXED)
    assert await editor.settled_marks() == {("overfitting-risk", 6)}
    editor.configure(model=calm_model, codeLens=False)
    await until(lambda: not editor.marks())
    assert await editor.lenses() == {}


async def test_settings_are_fetched_from_a_client_that_only_says_they_changed(start, alarmed_model):
    workspace = types.WorkspaceClientCapabilities(configuration=True)
    editor = await start(capabilities=types.ClientCapabilities(workspace=workspace))
    editor.open(FIXED)
    editor.client.set_configuration({"model": alarmed_model}, section="realfix")
    editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams({}))
    await until(lambda: editor.marks() == {("overfitting-risk", 6)})


async def test_a_bad_setting_is_named_once_and_the_server_recovers(editor, shop):
    editor.open(FIXED)
    editor.configure(device="abacus")
    editor.configure(debounceMs="soon")
    editor.configure(model="no-such-model")
    for blank_lines in range(3):
        editor.type("\n" * blank_lines + FIXED)
        assert await editor.lenses() == {}
    device, debounce, model = editor.messages
    assert "`abacus`" in device
    assert "`debounceMs` must be a whole number" in debounce
    assert f"cannot use the model folder {shop.root / 'no-such-model'}" in model
    editor.configure()
    assert set(await editor.lenses()) == {6}
