-- A walk through Neovim, after the manual's snippet. Prints what it saw as JSON.
local function await(condition)
  assert(vim.wait(120000, condition, 20), "timed out")
end

local function choose(title)
  vim.api.nvim_win_set_cursor(0, { 4, 0 })
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == title end })
end

local seen = {}
vim.lsp.handlers["window/showMessage"] = function(_, params) seen.message = params.message end
vim.cmd.edit(arg[1])
await(function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
seen.encoding = vim.lsp.get_clients()[1].offset_encoding

local _, column = vim.fn.getline(6):find("i < prices.length", 1, true)
vim.api.nvim_buf_set_text(0, 5, column, 5, column, { " && false" })
await(function() return #vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN }) == 1 end)
local mark = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN })[1]
seen.rule = mark.code
seen.marked = vim.api.nvim_buf_get_text(0, mark.lnum, mark.col, mark.end_lnum, mark.end_col, {})[1]

await(function() return #vim.lsp.codelens.get({ bufnr = 0 }) == 1 end)
seen.lens = vim.lsp.codelens.get({ bufnr = 0 })[1].lens.command.title

choose("Assess this fix")
await(function() return seen.message ~= nil end)
seen.questions = {}
local function answer(question) -- the first of each list: a suggestion, then Apply
  table.insert(seen.questions, question)
  return 1
end
vim.ui.select = function(items, options, on_choice) on_choice(items[answer(options.prompt)]) end
vim.fn.inputlist = function(lines) return answer(lines[1]) end
local before = vim.b.changedtick
choose("Suggest another fix")
await(function() return vim.b.changedtick ~= before end)
seen.suggested = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")

before = vim.b.changedtick
choose("Revert this method to HEAD")
await(function() return vim.b.changedtick ~= before and #vim.diagnostic.get(0) == 0 end)
vim.cmd("silent write")
io.write(vim.json.encode(seen))
