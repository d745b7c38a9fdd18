#let other-scripts = ("DejaVu Sans", "Noto Sans CJK SC")

#let tinted(word, colour) = box(fill: rgb(colour), outset: (x: 2pt, y: 2pt), radius: 1.5pt, word)
#let padded(number, zeros) = [#number#hide(zeros)]

// Letters are sized in em, so that the appendix can shrink all of them together.
#let ruled(sides, header, ..cells) = {
  set text(size: if sides.len() > 9 { 0.76em } else { 0.82em }, hyphenate: false)
  set par(justify: false, leading: 0.45em)
  // A hash or a file name has no place to break, and would run into the next column.
  show regex("[^\\s/-]{22,}"): word => word.text.clusters().map(box).join()
  // A short table stays on one page.
  block(breakable: cells.pos().len() > 20 * sides.len(), table(
    columns: sides.len(),
    align: (x, y) => sides.at(x) + if y == 0 { bottom } else { top },
    stroke: none,
    inset: (x: if sides.len() > 9 { 0.38em } else { 0.45em }, y: 0.3em),
    table.header(
      table.hline(stroke: 0.7pt), ..header.map(strong), table.hline(stroke: 0.4pt),
    ),
    ..cells,
    table.hline(stroke: 0.7pt),
  ))
}

#let byline(body) = align(center, { set par(justify: false); body })
#let summary(body) = pad(x: 9mm, y: 2mm, text(size: 9.5pt, body))
#let panel(fill, edge, body) = block(
  width: 100%, inset: 7pt, fill: rgb(fill), stroke: (left: 2pt + rgb(edge)), text(size: 9pt, body),
)
#let notice = panel.with("#fdf3e7", "#D55E00")
#let agreement = panel.with("#eaf3fa", "#0072B2")

#let floating(body) = {
  show figure.where(kind: "quarto-float-fig"): set figure(placement: auto)
  set place(clearance: 1.2em)
  body
}

#let appendix(body) = {
  place.flush()
  show figure.where(kind: "quarto-float-fig"): set figure(placement: none)
  set text(size: 9pt)
  body
}

// Neighbours that fit into the width together share it.
#let packed(body) = layout(page => {
  let gap = 12pt
  let width(each) = calc.max(measure(each.body).width, 0.33 * page.width)
  let waiting = body.children.filter(each => each.func() == figure)
  while waiting != () {
    let pair = waiting.slice(0, calc.min(2, waiting.len()))
    let abreast = pair.len() == 2 and pair.map(width).sum() + gap <= page.width
    if abreast {
      let columns = pair.map(each => width(each) / 1pt * 1fr)
      block(breakable: false, spacing: 1.4em, grid(columns: columns, gutter: gap, ..pair))
    } else {
      pair.first()
    }
    waiting = waiting.slice(if abreast { 2 } else { 1 })
  }
})

#let article(title: none, body) = {
  set document(title: title)
  set text(font: ("Libertinus Serif", ..other-scripts), size: 10pt, lang: "en", region: "GB")
  set par(justify: true, leading: 0.55em, spacing: 0.9em)
  set heading(numbering: "1.1")
  show heading: set block(above: 1.3em, below: 0.7em)
  show heading: set par(justify: false)
  show heading.where(level: 1): set text(size: 12.5pt)
  show heading.where(level: 2): set text(size: 10pt)
  show raw: set text(font: ("DejaVu Sans Mono", ..other-scripts), size: 0.98em)
  show link: set text(fill: rgb("#00507d"))
  show figure: set block(above: 1.4em, below: 1.4em)
  show figure.where(kind: "quarto-float-tbl"): set block(breakable: true)
  show figure.caption: caption => block(
    sticky: caption.position == top, above: 0pt, below: 0pt, inset: (x: 4mm), {
      set text(size: 0.88em)
      set align(left)
      [*#caption.supplement #context caption.counter.display(caption.numbering).* #caption.body]
    },
  )
  show <refs>: set text(size: 8.5pt)
  show <refs>: set par(spacing: 0.7em)
  byline(text(size: 18pt, weight: "bold", hyphenate: false, title))
  body
}
