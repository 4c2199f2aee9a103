import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('tasks', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Design',
            fields=[
                ('stage', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='design', serialize=False, to='tasks.stage')),
                ('method', models.CharField(blank=True, choices=[('partition', 'Partition'), ('balanced', 'Balanced'), ('adaptive', 'Adaptive')], max_length=10)),
                ('tuple_size', models.PositiveSmallIntegerField(blank=True, null=True, validators=[django.core.validators.MinValueValidator(2), django.core.validators.MaxValueValidator(8)])),
                ('tuple_count', models.PositiveIntegerField(blank=True, null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(4000000)])),
                ('target', models.FloatField(blank=True, null=True, validators=[django.core.validators.MinValueValidator(0.5), django.core.validators.MaxValueValidator(0.995)])),
                ('target_reached', models.BooleanField(default=False)),
                ('refit_every', models.PositiveIntegerField(default=0, help_text='In tasks.')),
                ('question', models.CharField(default='Which is best, and which is worst?', max_length=300)),
                ('best_label', models.CharField(default='Best', max_length=40)),
                ('worst_label', models.CharField(default='Worst', max_length=40)),
            ],
        ),
        migrations.CreateModel(
            name='CandidateSet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField(blank=True)),
                ('digest', models.BigIntegerField(help_text='Stands in for the name, which can be too long for an index.')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='candidate_sets', to='tasks.study')),
                ('task', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='candidate_set', to='tasks.task')),
            ],
        ),
        migrations.CreateModel(
            name='Candidate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('digest', models.BigIntegerField(help_text='Of its study, set and text, as one short key.', unique=True)),
                ('concept1', models.TextField(blank=True)),
                ('concept2', models.TextField(blank=True)),
                ('probability', models.FloatField(null=True)),
                ('given_score', models.FloatField(help_text='A score that came in the file, not one of ours.', null=True)),
                ('extra', models.JSONField(default=dict, help_text="The file's other columns, carried through to exports.")),
                ('set', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='candidates', to='bestworst.candidateset')),
            ],
        ),
        migrations.CreateModel(
            name='Round',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('last_candidate', models.BigIntegerField(help_text='Candidates with a higher id wait for a later round.')),
                ('tuples_made', models.PositiveIntegerField(default=0)),
                ('complete', models.BooleanField(default=False)),
                ('design', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rounds', to='bestworst.design')),
            ],
        ),
        migrations.CreateModel(
            name='Tuple',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('set', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tuples', to='bestworst.candidateset')),
                ('task', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='tuple', to='tasks.task')),
            ],
        ),
        migrations.CreateModel(
            name='Place',
            fields=[
                ('pk', models.CompositePrimaryKey('tuple_id', 'position', blank=True, editable=False, primary_key=True, serialize=False)),
                ('position', models.PositiveSmallIntegerField()),
                ('candidate', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='places', to='bestworst.candidate')),
                ('tuple', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='places', to='bestworst.tuple')),
            ],
        ),
        migrations.CreateModel(
            name='Judgment',
            fields=[
                ('answer', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='judgment', serialize=False, to='tasks.answer')),
                ('best', models.PositiveSmallIntegerField(null=True)),
                ('worst', models.PositiveSmallIntegerField(null=True)),
                ('order', models.CharField(help_text='The positions as shown, top first: "2031".', max_length=8)),
                ('fingerprint', models.BigIntegerField(help_text='Tells a loaded judgment from one that is new.', null=True)),
                ('tuple', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='judgments', to='bestworst.tuple')),
            ],
        ),
        migrations.AddConstraint(
            model_name='candidateset',
            constraint=models.UniqueConstraint(fields=('study', 'digest'), name='set_once'),
        ),
        migrations.AddIndex(
            model_name='candidate',
            index=models.Index(condition=models.Q(('concept1__gt', '')), fields=['set'], name='candidates_with_concepts'),
        ),
        migrations.AddConstraint(
            model_name='round',
            constraint=models.UniqueConstraint(fields=('design', 'number'), name='round_once'),
        ),
        migrations.AddConstraint(
            model_name='place',
            constraint=models.CheckConstraint(condition=models.Q(('position__lt', 8)), name='tuple_not_too_large'),
        ),
        migrations.AddConstraint(
            model_name='judgment',
            constraint=models.UniqueConstraint(condition=models.Q(('fingerprint__isnull', False)), fields=('fingerprint',), name='loaded_judgment_once'),
        ),
        migrations.AddConstraint(
            model_name='judgment',
            constraint=models.CheckConstraint(condition=models.Q(('best__lt', 8), ('worst__lt', 8), models.Q(('fingerprint__isnull', False), models.Q(('best', models.F('worst')), _negated=True), _connector='OR')), name='picks_are_valid'),
        ),
    ]
