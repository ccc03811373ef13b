import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("events", "0005_open_events"), ("sites", "0002_retention_and_tokens")]

    operations = [
        migrations.AddField(
            "label",
            "site",
            models.ForeignKey(
                "sites.site", django.db.models.deletion.CASCADE, null=True, db_index=False
            ),
        )
    ]
