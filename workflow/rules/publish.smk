rule paper:
    """Draw the figures, and render the manuscript as PDF and HTML."""
    input:
        rules.tables.output,
        "results/work/done/environment/quarto",
        sources("scripts/cipherbench/report", "manuscript", "reference/claims.csv"),
    output:
        "results/paper.pdf",
        "results/paper.html",
    log:
        "results/work/logs/paper.log",
    localrule: True
    threads: workflow.cores
    params:
        job=AGENDA.job,
        raw=AGENDA.raw,
    shell:
        "{params.job} {log:q} paper {params.raw:q} results"
