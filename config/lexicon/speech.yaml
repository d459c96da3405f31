verbs:
  say: {example: say "hello", words: [say, announce], verbatim: true}
