"""Times corpusdb beside its peers. See docs/performance.md."""
