"""What `explain` works out, as Graphviz, Plotly, text, HTML, Markdown and LaTeX."""
