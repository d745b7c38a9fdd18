engine: markdown
lang: en-GB
bibliography: references.bib
csl: numeric.csl
link-bibliography: false
link-citations: true
number-sections: true
syntax-highlighting: none
html-table-processing: none
wrap: none
format:
  typst:
    citeproc: true
    papersize: a4
    margin: {x: 22mm, y: 21mm}
    template-partials: [typst-template.typ, typst-show.typ]
  html:
    minimal: true
    theme: none
    embed-resources: true
    html-math-method: mathml
    toc: true
    toc-depth: 1
    toc-title: Contents
    css: paper.css
