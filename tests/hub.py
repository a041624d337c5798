"""Tiny random models, saved as their publishers save them, and a hub on loopback that serves such files."""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from string import ascii_lowercase

import torch
import transformers
from tokenizers.pre_tokenizers import ByteLevel

WORDS = (
    "the right to vote is ours time act now president of united states sent message our children need good"
)
WORDPIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS.split(), ".", "学", *ascii_lowercase]
WORDPIECES += [f"##{letter}" for letter in ascii_lowercase]


def save_model(folder, family):
    torch.manual_seed(0)
    if family == "gpt2":
        tokens = [*sorted(ByteLevel.alphabet()), "th", "the", "Ġthe", "<|endoftext|>"]
        merges = [("t", "h"), ("th", "e"), ("Ġ", "the")]
        tokeniser = transformers.GPT2Tokenizer({token: id for id, token in enumerate(tokens)}, merges)
    else:
        tokens = WORDPIECES
        tokeniser = transformers.BertTokenizer({token: id for id, token in enumerate(tokens)})
        folder.mkdir(parents=True)
        (folder / "vocab.txt").write_text("\n".join(tokens), "utf-8")
    sizes = {"hidden_size": 12, "num_hidden_layers": 2, "num_attention_heads": 3, "initializer_range": 0.5}
    config = transformers.AutoConfig.for_model(family, vocab_size=len(tokens), **sizes)
    transformers.AutoModelForPreTraining.from_config(config).save_pretrained(folder)
    tokeniser.save_pretrained(folder)
    return folder


@contextmanager
def hub(folder):
    """Its address, and the paths that it has been asked for. Only the tiny BERT is there."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            *_, commit, name = self.path.split("/")
            is_there = "L-2" in self.path and (folder / name).is_file()
            content = (folder / name).read_bytes() if is_there else b""
            self.send_response(200 if is_there else 404)
            self.send_header("X-Repo-Commit", commit)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()
