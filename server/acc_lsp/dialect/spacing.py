"""Joins the pieces of an op's text with the spaces that MLIR's printers put between them."""


class Spacing:
    def __init__(self) -> None:
        self.texts: list[str] = []
        self._gap: str | None = None
        self._is_after_punctuation = False

    def write(self, text: str) -> None:
        """A value, a type or an attribute."""
        if text:
            self.texts += " " if self._gap is None else self._gap, text
            self._gap, self._is_after_punctuation = None, False

    def literal(self, text: str) -> None:
        """A keyword or a punctuation mark."""
        attached = ">)}]," if self._is_after_punctuation else "<>(){}[],"
        if self._gap is None and len(text) == 1 and text in attached:
            self._gap = ""
        self.write(text)
        self._is_after_punctuation = not (text[0].isalpha() or text[0] == "_")
        if text in ("<", "(", "[", "{"):
            self._gap = ""

    def glue(self, gap: str = "") -> None:
        """Sets what stands before the next text."""
        self._gap = gap
