from tasks.models import Batch, Stage


class LocalChannel:
    """The study's own members, who join by invitation and are not paid through Goldsmith."""

    title = "Your own team"

    def publish(self, batch: Batch) -> None:
        Stage.objects.filter(id=batch.stage_id).update(offered_to_members=True)

    def stop(self, batch: Batch) -> bool:
        Stage.objects.filter(id=batch.stage_id).update(offered_to_members=False)
        return True
