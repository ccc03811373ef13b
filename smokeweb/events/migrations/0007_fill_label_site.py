from django.db import migrations

FILL = """UPDATE events_label SET site_id =
    (SELECT site_id FROM events_recording WHERE id = events_label.recording_id)"""


class Migration(migrations.Migration):
    dependencies = [("events", "0006_label_site")]

    operations = [migrations.RunSQL(FILL, migrations.RunSQL.noop)]
