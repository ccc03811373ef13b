from detector.results import SiteSvm
from smokeweb.learning.versions import in_use


def site_svm(site_id: int, known: SiteSvm | None = None) -> SiteSvm | None:
    """None where the site runs the shipped model. Its arrays are read only if they are new."""
    if not (model := in_use(site_id).only("version").first()):
        return None
    is_known = known is not None and known.version == model.version
    return known if is_known else SiteSvm(model.version, bytes(model.svm))
