from acc_lsp.analysis.device_symbols import (
    DECLARE,
    attribute_text,
    comes_with_compiler,
    is_bound,
    is_valid_on_device,
)

__all__ = ["DECLARE", "attribute_text", "comes_with_compiler", "is_bound", "is_valid_on_device"]
