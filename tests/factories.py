import factory
from django.contrib.auth.models import Group, User
from factory.django import DjangoModelFactory

from collection.models import ScraperSetting
from processing.events import ArticleScrapedEvent
from processing.models import Analysis, Article, ArxivMetadata, Origin, Topic, Verdict
from processing.models.url_hash import UrlHash

PASSWORD = "only for these tests"


class UserFactory(DjangoModelFactory):
    class Meta:
        model = User
        skip_postgeneration_save = True

    username = factory.Sequence("user{}".format)
    password = factory.django.Password(PASSWORD)
    is_staff = True

    @factory.post_generation
    def group(self, create, name):
        if name:
            self.groups.add(Group.objects.get(name=name))


class TopicFactory(DjangoModelFactory):
    class Meta:
        model = Topic

    name = factory.Sequence("Topic {}".format)


class OriginFactory(DjangoModelFactory):
    class Meta:
        model = Origin

    name = factory.Sequence("Origin {}".format)


class SourceFactory(DjangoModelFactory):
    class Meta:
        model = ScraperSetting

    source = factory.Sequence("Source {}".format)
    url = factory.Sequence("https://feeds.example/{}.xml".format)


class ArticleFactory(DjangoModelFactory):
    class Meta:
        model = Article

    url = factory.Sequence("https://news.example/{}".format)
    url_hash = factory.LazyAttribute(lambda article: UrlHash.from_url(article.url).value)
    source = "rss"
    origin = factory.SubFactory(OriginFactory)
    title = factory.Sequence("Article {}".format)
    content = factory.Sequence("The text of article {}.".format)
    metadata = factory.Dict({"text_source": "page"})


class ArxivMetadataFactory(DjangoModelFactory):
    class Meta:
        model = ArxivMetadata

    article = factory.SubFactory(ArticleFactory, source="arxiv")
    arxiv_id = factory.Sequence("2613.{:05}".format)


class AnalysisFactory(DjangoModelFactory):
    class Meta:
        model = Analysis

    article = factory.SubFactory(ArticleFactory)
    verdict = Verdict.RELEVANT


class EventFactory(factory.Factory):
    class Meta:
        model = ArticleScrapedEvent

    url = factory.Sequence("https://events.example/{}".format)
    title = factory.Sequence("Event {}".format)
    content = factory.Sequence("The text of event {}.".format)
    source = "Sample source"
