"""The trainer process, the only part of Anima that imports torch. It never shares a process with faiss.

The adapter is an activated LoRA: it acts on the reply's tokens and leaves the prompt to the base model. So each prompt
is read once, with no gradient, and an epoch runs only the replies, through only the adapted upper layers.
"""
