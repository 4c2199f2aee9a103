import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('tasks', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Comparison',
            fields=[
                ('answer', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='comparison', serialize=False, to='tasks.answer')),
                ('same_event', models.BooleanField()),
                ('extra', models.CharField(blank=True, choices=[('first', 'First'), ('second', 'Second'), ('both', 'Both'), ('neither', 'Neither')], max_length=8)),
            ],
        ),
        migrations.CreateModel(
            name='Pipeline',
            fields=[
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='pipeline', serialize=False, to='tasks.study')),
                ('label_method', models.CharField(choices=[('majority', 'A strict majority, as in the paper'), ('dawid-skene', 'Dawid-Skene, which weighs each voter by their record')], default='majority', max_length=12)),
                ('own_work', models.BooleanField(default=False, help_text='People may judge their own work.')),
                ('compare_after_reading', models.BooleanField(default=False, help_text='People may compare abstracts of a narrative that they have read.')),
                ('ever_loosened', models.BooleanField(default=False, help_text='One of those was allowed after launch.')),
                ('label_only_good', models.BooleanField(default=False, help_text='Only alignments that are both confident and precise are labelled.')),
            ],
        ),
        migrations.CreateModel(
            name='Vote',
            fields=[
                ('answer', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='vote', serialize=False, to='tasks.answer')),
                ('value', models.CharField(max_length=16)),
            ],
        ),
        migrations.CreateModel(
            name='Alignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('abstract_start', models.PositiveIntegerField()),
                ('abstract_end', models.PositiveIntegerField()),
                ('narrative_start', models.PositiveIntegerField()),
                ('narrative_end', models.PositiveIntegerField()),
                ('answers', models.ManyToManyField(related_name='alignments', to='tasks.answer')),
                ('assignment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='alignments', to='tasks.assignment')),
            ],
        ),
        migrations.CreateModel(
            name='Narrative',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(help_text='Its id in files.', max_length=200)),
                ('prompt', models.TextField(blank=True)),
                ('text', models.TextField()),
                ('slice', models.PositiveSmallIntegerField(help_text='Counts from 0, where there are named writers.', null=True)),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='narratives', to='tasks.study')),
            ],
        ),
        migrations.CreateModel(
            name='Abstract',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('answer', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='abstract', to='tasks.answer')),
                ('narrative', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='abstracts', to='narrative.narrative')),
            ],
        ),
        migrations.CreateModel(
            name='Sentence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('narrative', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='sentences', to='narrative.narrative')),
            ],
            options={
                'ordering': ['position'],
            },
        ),
        migrations.CreateModel(
            name='Pick',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('answer', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='picks', to='tasks.answer')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='picks', to='narrative.sentence')),
            ],
        ),
        migrations.CreateModel(
            name='Subject',
            fields=[
                ('task', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='subject', serialize=False, to='tasks.task')),
                ('writer', models.PositiveSmallIntegerField(null=True)),
                ('excerpt', models.TextField(blank=True, help_text='The positions of the union\'s sentences: "0,2,5".')),
                ('abstract', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='subjects', to='narrative.abstract')),
                ('alignment', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='subjects', to='narrative.alignment')),
                ('narrative', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='subjects', to='narrative.narrative')),
                ('other', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='narrative.abstract')),
            ],
        ),
        migrations.CreateModel(
            name='Writer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveSmallIntegerField()),
                ('member', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='writer', to='tasks.member')),
                ('pipeline', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='writers', to='narrative.pipeline')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.AddConstraint(
            model_name='alignment',
            constraint=models.CheckConstraint(condition=models.Q(('abstract_start__lt', models.F('abstract_end')), ('narrative_start__lt', models.F('narrative_end'))), name='phrases_not_empty'),
        ),
        migrations.AddConstraint(
            model_name='narrative',
            constraint=models.UniqueConstraint(fields=('study', 'key'), name='narrative_once'),
        ),
        migrations.AddConstraint(
            model_name='sentence',
            constraint=models.UniqueConstraint(fields=('narrative', 'position'), name='sentence_once'),
        ),
        migrations.AddConstraint(
            model_name='sentence',
            constraint=models.CheckConstraint(condition=models.Q(('start__lt', models.F('end'))), name='sentence_not_empty'),
        ),
        migrations.AddConstraint(
            model_name='pick',
            constraint=models.UniqueConstraint(fields=('answer', 'sentence'), name='picked_once'),
        ),
        migrations.AddConstraint(
            model_name='writer',
            constraint=models.UniqueConstraint(fields=('pipeline', 'number'), name='writer_once'),
        ),
    ]
