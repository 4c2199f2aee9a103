import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('bestworst', '0001_initial'),
        ('tasks', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Concept',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('spellings', models.TextField(blank=True, help_text='As the user listed it: "Tories | Conservatives".')),
                ('mentions', models.PositiveIntegerField(default=0)),
                ('kept', models.BooleanField(default=True, help_text='The manager can drop a concept, and its statements.')),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='concepts', to='tasks.study')),
            ],
        ),
        migrations.CreateModel(
            name='Document',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('text', models.TextField()),
                ('digest', models.BigIntegerField(help_text='Of its name and text, so that loading it again adds nothing.')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='tasks.study')),
            ],
        ),
        migrations.CreateModel(
            name='Statement',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('set_name', models.TextField()),
                ('text', models.TextField()),
                ('probability', models.FloatField()),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('sentence_start', models.PositiveIntegerField()),
                ('sentence_end', models.PositiveIntegerField()),
                ('candidate', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='statements', to='bestworst.candidate')),
                ('concept1', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='statements_from', to='ranking.concept')),
                ('concept2', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='statements_to', to='ranking.concept')),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='statements', to='ranking.document')),
            ],
        ),
        migrations.CreateModel(
            name='TrainedRanker',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('model', models.CharField(max_length=20)),
                ('saved', models.BinaryField(help_text='The bytes of the file that `train --out` writes.')),
                ('report', models.JSONField()),
                ('judgments', models.PositiveIntegerField(default=0)),
                ('simulated', models.PositiveIntegerField(default=0, help_text='How many of the judgments.')),
                ('reliability', models.FloatField(help_text="The annotators' split-half Spearman.", null=True)),
                ('gold_digest', models.BigIntegerField(default=0, help_text='Tells whether the scores have changed since.')),
                ('trained_at', models.DateTimeField(auto_now_add=True)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rankers', to='tasks.study')),
            ],
        ),
        migrations.CreateModel(
            name='RankerScore',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.BigIntegerField(help_text="Of the statement's set and text.")),
                ('score', models.FloatField()),
                ('ranker', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='scores', to='ranking.trainedranker')),
            ],
        ),
        migrations.AddConstraint(
            model_name='document',
            constraint=models.UniqueConstraint(fields=('study', 'digest'), name='document_once'),
        ),
        migrations.AddConstraint(
            model_name='statement',
            constraint=models.CheckConstraint(condition=models.Q(('end__lte', models.F('sentence_end')), ('sentence_start__lte', models.F('start')), ('start__lt', models.F('end'))), name='statement_within_sentence'),
        ),
        migrations.AddConstraint(
            model_name='rankerscore',
            constraint=models.UniqueConstraint(fields=('ranker', 'digest'), name='ranker_score_once'),
        ),
    ]
