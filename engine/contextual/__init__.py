"""Words in context: ELMo, GPT and BERT, pretrained here or published (the book's 14.8 to 14.10)."""
