"""From text to token stores."""

from lexprobe.study import resources
from lexprobe.study.contexts import Annotation
from lexprobe.study.resources import CorpusSize
from lexprobe.workflow.jobs.base import SOME_THREADS, Job, Jobs


class CorpusJobs(Jobs):
    def work_folders(self) -> list[str]:
        return [part for corpus in self.study.corpora for part in self._shards(corpus)]

    def has(self, corpus: str, annotation: Annotation) -> bool:
        """Whether the corpus's store will have that, as far as can be told before it is read."""
        return False

    def identity(self, corpus: str) -> list[Job]:
        """Jobs whose settings and digests together tell this store from any other."""
        return [self.tokenise(corpus, "0"), self.merge(corpus)]

    def tokenise(self, corpus: str, shard: str) -> Job:
        settings = self.inputs.shards[corpus][int(shard)]
        threads = self.threads(SOME_THREADS)
        markup = any(span.format not in ("text", "wikiextractor") for span in settings.spans)
        return Job(
            settings=settings,
            depends=[self.code("tokenise"), self.inputs.content(settings.files)],
            request=resources.for_encoding(CorpusSize(settings.text_bytes), threads, markup=markup),
            threads=threads,
        )

    def merge(self, corpus: str) -> Job:
        # --cache hashes a job's inputs as a set, so their order is declared here.
        order = [self.inputs.content(shard.files) for shard in self.inputs.shards[corpus]]
        return Job(
            {"shards": self._shards(corpus)},
            self.study.corpora[corpus].vocabulary(),
            [self.code("merge"), *order],
            resources.for_merging(self.size(corpus)),
            self.threads(SOME_THREADS),
        )

    def _shards(self, corpus: str) -> list[str]:
        numbers = range(len(self.inputs.shards[corpus]))
        return [self.paths.shard.format(corpus=corpus, shard=number) for number in numbers]
