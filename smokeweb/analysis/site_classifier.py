from detector.results import SiteClassifier
from smokeweb.learning.versions import in_use


def site_classifier(
    site_id: int, detector: str, known: SiteClassifier | None = None
) -> SiteClassifier | None:
    """None where the site runs the shipped model. Its arrays are read only if they are new."""
    if not (model := in_use(site_id, detector).only("version").first()):
        return None
    is_known = known is not None and known.version == model.version
    return known if is_known else SiteClassifier(model.version, bytes(model.classifier))
