"""Print the library's speed ratios, with the accuracy reached."""

from benchmarks import bayes_errors, interfaces, maximize, measures, memory, optima

for section in (measures, bayes_errors, optima, maximize, memory, interfaces):
    section.main()
