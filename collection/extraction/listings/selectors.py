from collection.extraction.selectors import selector_error

__all__ = ["selector_error"]
