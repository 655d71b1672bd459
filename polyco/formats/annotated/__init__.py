"""The formats of annotated corpora: GREC, CoNLL, CorefUD and jsonlines."""
