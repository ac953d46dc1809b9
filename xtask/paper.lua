-- A pandoc filter that fits the manual's pages to paper.

-- A link to another file of the checkout leads nowhere in a document, so only its text is kept.
function Link(link)
  if not link.target:match("^https?:") then
    return link.content
  end
end

-- So that a result and its picture share a page.
function RawBlock(raw)
  if raw.text:match("new page") then
    return pandoc.RawBlock("openxml", '<w:p><w:r><w:br w:type="page"/></w:r></w:p>')
  end
end

-- Markdown tables have no widths. Each column gets room for its longest word, and the rest of the
-- page is shared out by how much text the columns hold.
function Table(grid)
  local simple = pandoc.utils.to_simple_table(grid)
  local needs, total = {}, 0
  for column = 1, #simple.aligns do
    local text, word = 0, 0
    for _, row in ipairs({ simple.headers, table.unpack(simple.rows) }) do
      local cell = pandoc.utils.stringify(row[column] or {})
      text = math.max(text, math.min(#cell, 120))
      for piece in cell:gmatch("%S+") do
        word = math.max(word, math.min(#piece, 24))
      end
    end
    needs[column] = 4 + word + (text - word) / 3
    total = total + needs[column]
  end
  for column, need in ipairs(needs) do
    simple.widths[column] = need / total
  end
  return pandoc.utils.from_simple_table(simple)
end
