// The report's look. Its content arrives as data, and only the package's mathematics is evaluated.
#let report = json(bytes(sys.inputs.report))
#let chinese = report.lang == "zh"
#let latin = if chinese { (name: "New Computer Modern", covers: "latin-in-cjk") } else { "New Computer Modern" }
#let serif = (latin, "Noto Serif SC", "Libertinus Serif", "New Computer Modern Math")
#let sans = (latin, "Noto Sans SC", "Libertinus Serif", "New Computer Modern Math")
#let (text-width, text-height) = (160mm, 247mm)
#let indent = if chinese { 2em } else { 0em }

#set document(title: report.title)
#set page(paper: "a4", margin: 25mm, numbering: "1")
#set text(font: serif, size: 10.5pt, lang: report.lang, top-edge: 0.8em, bottom-edge: -0.2em)
#set par(justify: true, leading: if chinese { 0.55em } else { 0.32em }, spacing: 0pt)
#set block(spacing: 0pt)
#show heading: set text(font: sans, weight: "bold")
#show heading: set block(above: 0pt, below: 0pt)
#show heading.where(level: 1): set text(13.5pt)
#show heading.where(level: 2): set text(11.5pt)
#show regex("[²³⁵]"): it => super(typographic: false, ("²": "2", "³": "3", "⁵": "5").at(it.text))

#let piece(part) = {
  if type(part) == str { return part }
  if "math" in part { return box(eval("$" + part.math + "$")) }
  let (mantissa, exponent) = part.number
  let number = if exponent == "" { mantissa } else { box[#mantissa×10#super(typographic: false, exponent)] }
  if part.best { strong(number) } else { number }
}
#let words(line) = line.map(piece).join()
#let emphatic(body) = text(font: sans, weight: "bold", body)
#let prose(line, indent: indent) = par(first-line-indent: (amount: indent, all: true), words(line))
#let caption(label, line) = align(center, text(9.5pt, par(justify: false)[#emphatic(label)#h(0.9em)#words(line)]))
#let rule(weight) = line(length: 100%, stroke: weight)

#let three-line-table(label, data) = {
  set par(justify: false, leading: 0.25em)
  let grid-of(gap) = text(data.size * 1pt, table(
    columns: data.aligns.len(),
    align: data.aligns.map(name => (left: left, center: center, right: right).at(name) + horizon),
    inset: (_, row) => (x: gap / 2, y: 2.7pt, top: if row == 1 { 4.5pt } else { 2.7pt }),
    stroke: none,
    table.hline(stroke: 1pt),
    table.header(..data.heading.map(lines => table.cell(inset: (y: 4pt), lines.map(words).join(linebreak())))),
    table.hline(stroke: 0.5pt),
    ..data.rows.map(row => row.map(cell => [#words(cell)])).flatten(),
    table.hline(stroke: 1pt),
  ))
  caption(label, data.caption)
  v(5pt)
  context {
    let spare = (text-width - measure(grid-of(0pt)).width - 1pt) / data.aligns.len()
    align(center, grid-of(calc.max(5pt, calc.min(spare, 30pt))))
  }
  if data.note != () {
    v(4pt)
    align(center, text(8pt, words(data.note)))
  }
}

#let algorithm(item) = {
  set text(9.5pt)
  set par(justify: false, leading: 0.35em)
  show regex("\b(WHILE|FOR|DO|IF|THEN|ELSE|REPEAT|UNTIL|RETURN)\b"): it => strong(lower(it))
  let step(line) = {
    let (first, ..rest) = line
    let depth = first.len() - first.trim(at: start).len()
    pad(left: 0.75em * depth, words((first.trim(at: start), ..rest)))
  }
  let steps = item.lines.enumerate(start: 1).map(((number, line)) => ([#number:], step(line)))
  stack(
    spacing: 4.5pt,
    rule(1pt),
    [#emphatic(item.label)#h(0.9em)#words(item.caption)],
    rule(0.5pt),
    grid(columns: (1.8em, 1fr), align: (right, left), gutter: 0.5em, ..steps.flatten()),
    rule(1pt),
  )
}

#let commands(item) = for (title, commands) in item.entries {
  v(7pt)
  text(9.5pt, words(title))
  v(3pt)
  set text(font: ("DejaVu Sans Mono", "Noto Sans SC"), size: 8pt, hyphenate: false, ligatures: false)
  set par(justify: false, hanging-indent: 2em, leading: 0.35em)
  // A line breaks between arguments, and inside only one that is longer than a line.
  let unbroken(word) = word.clusters().chunks(80).map(part => box(part.join())).join()
  let lines = commands.map(command => par(command.split(" ").map(unbroken).join(" ")))
  block(fill: luma(245), inset: 5pt, width: 100%, stack(spacing: 5pt, ..lines))
}

// Each class of `blocks.py`: how it is drawn, and the space above and below it.
#let kinds = (
  Title: (item => align(center, {
    set par(justify: false)
    text(19pt, emphatic(words(item.text)))
    v(11pt)
    text(13pt, words(item.name))
  }), 0pt, 18pt),
  Abstract: (item => {
    align(center, text(13.5pt, emphatic(words(item.label))))
    for line in item.paragraphs { v(9pt) + prose(line) }
    if item.keywords != () { v(14pt) + par[#emphatic(words(item.keywords_label))#h(0.8em)#words(item.keywords)] }
  }, 0pt, 8pt),
  References: (item => {
    heading(level: 1, words(item.label))
    v(8pt)
    text(9.5pt, enum(numbering: "[1]", spacing: 0.55em, ..item.entries.map(words)))
  }, 15pt, 8pt),
  Heading: (item => heading(level: item.level)[#item.number#h(0.9em)#words(item.text)], 15pt, 8pt),
  Paragraph: (item => prose(item.text), 6pt, 6pt),
  Sequel: (item => prose(item.text, indent: 0em), 6pt, 6pt),
  NumberedList: (item => pad(left: indent, enum(numbering: "(1)", spacing: 0.55em, ..item.entries.map(words))), 6pt, 6pt),
  NumberedEquation: (item => {
    set math.equation(numbering: _ => item.label)
    set text(top-edge: "bounds", bottom-edge: "bounds")
    set par(leading: 0.7em)
    eval("$ " + item.equation + " $")
  }, 9pt, 9pt),
  Commands: (commands, 3pt, 6pt),
  NumberedFigure: (item => {
    align(center, image(item.file))
    v(4pt)
    caption(item.label, item.caption)
  }, 12pt, 12pt),
  NumberedTable: (item => three-line-table(item.label, item.table), 12pt, 12pt),
  Algorithm: (algorithm, 12pt, 12pt),
)

// Blocks that stay together, measured: a heading or a lead-in holds on to what follows it.
#let units(blocks) = {
  let (found, open, begins-page, in-appendix) = ((), none, false, false)
  for item in blocks {
    let (draw, above, below) = kinds.at(item.kind)
    let body = block(width: 100%, draw(item))
    if open != none {
      (body, above) = (open.body + v(if open.kind == "Heading" { open.below } else { above }) + body, open.above)
    }
    let is-chapter = item.kind == "References" or item.kind == "Heading" and (item.level == 1 or item.appendix)
    begins-page = begins-page or item.at("appendix", default: false) and not in-appendix
    in-appendix = in-appendix or item.at("appendix", default: false)
    let opens = is-chapter or (open != none and open.opens)
    let unit = (opens: opens, begins-page: begins-page, kind: item.kind, body: body, above: above, below: below)
    open = if item.kind == "Heading" or item.at("leads", default: false) { unit }
    if open == none {
      found.push(unit + (height: measure(block(width: text-width, body)).height))
      begins-page = item.at("keywords", default: ()) != ()
    }
  }
  found
}

#let floats(unit) = unit.kind in ("NumberedFigure", "NumberedTable", "Algorithm")
#let gaps(page) = page.windows(2).map(((first, second)) => calc.max(first.below, second.above))
#let spare(page) = text-height - 1pt - (page.map(unit => unit.height) + gaps(page)).sum(default: 0pt)
#let fits(page, unit) = page == () or not unit.begins-page and (spare(page + (unit,)) >= 0pt or unit.kind == "Abstract")

// A figure shrinks a little, rather than leave a third of a page empty.
#let fitted(page, unit) = {
  let share = 1 + (spare(page + (unit,)) - 1pt) / unit.height
  if unit.kind != "NumberedFigure" or share < 0.85 or share >= 1 or spare(page) < text-height / 3 { return unit }
  unit + (body: align(center, scale(share * 100%, reflow: true, box(width: text-width, unit.body))), height: share * unit.height)
}

// As in LaTeX, a float that does not fit waits for the next page while the text fills this one.
// The text does not run far ahead of them, and a new chapter waits for them all. Typst's own floats
// would go above the heading of their section.
#let paginate(units) = {
  let pages = ()
  while units != () {
    let (page, waiting, full) = ((), (), false)
    for unit in units {
      let backlog = waiting.map(other => other.height).sum(default: 0pt)
      let ahead = not floats(unit) and backlog > 0.5 * text-height and spare(page) < 0.22 * text-height
      let held = ahead or (unit.opens and waiting != ()) or waiting.any(other => other.kind == unit.kind or unit.kind == "Commands")
      if not (full or held) and fits(page, fitted(page, unit)) {
        page.push(fitted(page, unit))
      } else {
        waiting.push(unit)
        full = full or not floats(unit)
      }
    }
    pages.push(page)
    units = waiting
  }
  pages
}

#context {
  let pages = paginate(units(report.blocks))
  for (number, page) in pages.enumerate(start: 1) {
    // What is left over is shared out between the blocks.
    let between = gaps(page)
    let stretch = calc.min(2, calc.max(0pt, spare(page)) / calc.max(1pt, between.sum(default: 0pt)))
    if number == pages.len() or pages.at(number).first().begins-page { stretch = 0 }
    for (unit, gap) in page.zip((0pt,) + between) { v(gap * (1 + stretch)) + unit.body }
    pagebreak(weak: true)
  }
}
