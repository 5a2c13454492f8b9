from processing.admin.highlights import highlighted as marked

__all__ = ["marked"]
