from processing.admin.review.article_list import ArticleList
from processing.admin.review.base import ReviewView


class DeskView(ReviewView):
    @property
    def listing(self) -> ArticleList:
        return self.article_list
