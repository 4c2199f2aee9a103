import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
import tasks.models.people
from decimal import Decimal
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Study',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.SlugField(max_length=60, unique=True)),
                ('title', models.CharField(max_length=200)),
                ('type', models.CharField(max_length=40)),
                ('seed', models.PositiveIntegerField()),
                ('state', models.CharField(choices=[('draft', 'Draft'), ('running', 'Running'), ('paused', 'Paused'), ('closed', 'Closed')], default='draft', max_length=10)),
                ('currency', models.CharField(blank=True, help_text='Empty until there is a budget.', max_length=3)),
                ('budget', models.DecimalField(decimal_places=2, default=Decimal('0'), max_digits=12)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('held', 'Held'), ('lapsed', 'Lapsed'), ('skipped', 'Skipped'), ('complete', 'Complete')], default='held', max_length=8)),
                ('slot', models.PositiveSmallIntegerField(null=True)),
                ('screens_done', models.PositiveIntegerField(default=0)),
                ('excluded', models.BooleanField(default=False)),
                ('claimed_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('lease_until', models.DateTimeField(null=True)),
                ('completed_at', models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Check',
            fields=[
                ('id', models.BigIntegerField(primary_key=True, serialize=False)),
                ('position', models.PositiveIntegerField(help_text='The screens that they had answered before it.')),
                ('seconds', models.FloatField(help_text='The estimated work, which a paid visit counts.')),
                ('shown_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('right', models.BooleanField(help_text='Of its standing answer. Empty until there is one.', null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Question',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('source', models.JSONField(help_text="The values of the task kind's example form.")),
                ('key', models.JSONField()),
                ('explanation', models.TextField()),
                ('is_check', models.BooleanField(default=False, help_text='Mixed into real work, and no part of the test.')),
                ('retired', models.BooleanField(default=False)),
            ],
            options={
                'ordering': ['position', 'id'],
            },
        ),
        migrations.CreateModel(
            name='Tally',
            fields=[
                ('key', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('count', models.IntegerField(default=0)),
                ('ends_at', models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name='Person',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('username', models.CharField(max_length=80, unique=True, verbose_name='name')),
                ('is_owner', models.BooleanField(default=False)),
            ],
            options={
                'constraints': [models.UniqueConstraint(django.db.models.functions.text.Lower('username'), name='name_once', violation_error_message='Someone here has that name already.'), models.UniqueConstraint(condition=models.Q(('is_owner', True)), fields=('is_owner',), name='one_owner')],
            },
        ),
        migrations.CreateModel(
            name='Assessment',
            fields=[
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='tasks.study')),
                ('revision', models.TextField()),
                ('rows', models.JSONField()),
                ('made_at', models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name='QualityRules',
            fields=[
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='tasks.study')),
                ('check_mark', models.PositiveSmallIntegerField(default=60, help_text='In per cent.')),
                ('fewest_checks', models.PositiveSmallIntegerField(default=5)),
                ('pause_for', models.JSONField(default=list, help_text='Names of flags.')),
                ('next_look', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Answer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('screen', models.PositiveIntegerField(default=0)),
                ('submitted_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('seconds', models.FloatField(help_text="Time on the screen, as the annotator's page measured it.", null=True)),
                ('replaced_at', models.DateTimeField(help_text='When a correction took its place.', null=True)),
                ('assignment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='tasks.assignment')),
            ],
        ),
        migrations.CreateModel(
            name='CheckAnswer',
            fields=[
                ('id', models.BigIntegerField(primary_key=True, serialize=False)),
                ('value', models.JSONField()),
                ('submitted_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('replaced_at', models.DateTimeField(null=True)),
                ('to', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='tasks.check')),
            ],
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('manager', 'Manager'), ('annotator', 'Annotator'), ('researcher', 'Researcher')], max_length=12)),
                ('token', models.CharField(default=tasks.models.people.new_token, max_length=40, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='tasks.study')),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60)),
                ('title', models.CharField(max_length=300)),
                ('arguments', models.JSONField(default=dict)),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed')], default='waiting', max_length=8)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('asked_again', models.BooleanField(default=False, help_text='Since it last started.')),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now, help_text='When to start it or, if running, to take its worker for dead.', null=True)),
                ('routine', models.BooleanField(default=False, help_text='It runs now and then, unseen unless it fails.')),
                ('share_done', models.FloatField(null=True)),
                ('message', models.TextField(blank=True, help_text='What it did, or why it failed.')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('ended_at', models.DateTimeField(null=True)),
                ('study', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='tasks.study')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('channel', models.CharField(max_length=20)),
                ('state', models.CharField(choices=[('pending', 'Pending'), ('open', 'Open'), ('paused', 'Paused'), ('stopping', 'Stopping'), ('stopped', 'Stopped')], default='pending', max_length=10)),
                ('launched_at', models.DateTimeField(auto_now_add=True)),
                ('token', models.CharField(default=tasks.models.people.new_token, max_length=40, unique=True)),
                ('origin', models.CharField(blank=True, help_text='The public URL that workers were given.', max_length=300)),
                ('options', models.JSONField(default=dict, help_text="The values of the channel's own form. Never a credential.")),
                ('places', models.PositiveIntegerField(default=0)),
                ('reward', models.DecimalField(decimal_places=2, default=Decimal('0'), max_digits=12)),
                ('fee', models.DecimalField(decimal_places=2, default=Decimal('0'), help_text='For one place.', max_digits=12)),
                ('tax', models.DecimalField(decimal_places=2, default=Decimal('0'), help_text='For one place.', max_digits=12)),
                ('quota', models.PositiveIntegerField(default=0, help_text="The work in a visit, in its tasks' estimated seconds.")),
                ('minutes', models.PositiveIntegerField(default=0, help_text='How long workers are told that a visit takes.')),
                ('review_hours', models.PositiveIntegerField(default=48)),
                ('synced_at', models.DateTimeField(null=True)),
                ('problem', models.TextField(blank=True, help_text='Why the channel is not as it should be.')),
                ('held', models.BooleanField(default=False, help_text='Restored from a backup, and not yet released.')),
                ('launched_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('job', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='batch', to='tasks.job')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Member',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('source', models.CharField(default='account', max_length=20)),
                ('label', models.TextField(blank=True, help_text='The name of a member who has no account.')),
                ('role', models.CharField(choices=[('manager', 'Manager'), ('annotator', 'Annotator'), ('researcher', 'Researcher')], default='annotator', max_length=12)),
                ('paused', models.BooleanField(default=False)),
                ('excluded', models.BooleanField(default=False)),
                ('screens_answered', models.PositiveIntegerField(default=0)),
                ('joined_at', models.DateTimeField(auto_now_add=True)),
                ('held_check', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='tasks.check')),
                ('last_answer', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='tasks.answer')),
                ('last_check_answer', models.ForeignKey(help_text='Their latest answer, while `last_answer` is empty.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='tasks.checkanswer')),
                ('person', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='memberships', to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='members', to='tasks.study')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Exclusion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('reason', models.TextField()),
                ('made_at', models.DateTimeField(auto_now_add=True)),
                ('undone_at', models.DateTimeField(null=True)),
                ('assignments', models.ManyToManyField(related_name='exclusions', to='tasks.assignment')),
                ('made_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='exclusions', to='tasks.study')),
                ('undone_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('member', models.ForeignKey(help_text='Set when it covers all their work.', null=True, on_delete=django.db.models.deletion.CASCADE, related_name='exclusions', to='tasks.member')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddField(
            model_name='check',
            name='member',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='checks', to='tasks.member'),
        ),
        migrations.CreateModel(
            name='AuditEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('kind', models.CharField(choices=[('launch', 'Launches'), ('payment', 'Payments'), ('exclusion', 'Exclusions'), ('export', 'Exports'), ('role', 'Roles'), ('erasure', 'Erasures')], max_length=12)),
                ('text', models.TextField()),
                ('automatic', models.BooleanField(default=False, help_text='With neither this nor an actor, a command did it.')),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='audit_log', to='tasks.study')),
                ('about', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='tasks.member')),
                ('actor', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='tasks.member')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Attempt',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('needed', models.PositiveSmallIntegerField(default=0, help_text='The right answers that pass.')),
                ('passed', models.BooleanField(help_text='Empty until the last question is answered.', null=True)),
                ('forgiven', models.BooleanField(default=False, help_text='It failed, but uses up no try.')),
                ('waived', models.BooleanField(default=False)),
                ('started_at', models.DateTimeField(auto_now_add=True)),
                ('waived_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('member', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='attempts', to='tasks.member')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddField(
            model_name='assignment',
            name='member',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='assignments', to='tasks.member'),
        ),
        migrations.CreateModel(
            name='Pause',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('flags', models.JSONField(default=list, help_text='Those for which a rule paused them, if one did.')),
                ('reason', models.TextField(blank=True)),
                ('made_at', models.DateTimeField(auto_now_add=True)),
                ('lifted_at', models.DateTimeField(null=True)),
                ('made_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pauses', to='tasks.member')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Posting',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('token', models.CharField(default=tasks.models.people.new_token, max_length=40, unique=True)),
                ('places', models.PositiveIntegerField()),
                ('sent_at', models.DateTimeField(help_text='The first call that may have made it.', null=True)),
                ('remote_id', models.CharField(blank=True, max_length=100)),
                ('state', models.CharField(blank=True, help_text="In the channel's own words.", max_length=30)),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='postings', to='tasks.batch')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddField(
            model_name='check',
            name='question',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='checks', to='tasks.question'),
        ),
        migrations.CreateModel(
            name='Response',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('value', models.JSONField(null=True)),
                ('right', models.BooleanField(null=True)),
                ('attempt', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='responses', to='tasks.attempt')),
                ('question', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='responses', to='tasks.question')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Stage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.SlugField(max_length=40)),
                ('position', models.PositiveSmallIntegerField(default=0)),
                ('title', models.CharField(max_length=100)),
                ('kind', models.CharField(max_length=40)),
                ('instructions', models.TextField(blank=True, max_length=50000)),
                ('answers_wanted', models.PositiveSmallIntegerField(default=3, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000)])),
                ('lease_minutes', models.PositiveSmallIntegerField(default=30, validators=[django.core.validators.MinValueValidator(1)])),
                ('mode', models.CharField(choices=[('open', 'Open'), ('held', 'Held'), ('skipped', 'Skipped')], default='open', help_text='Only open stages are offered.', max_length=8)),
                ('goes_first', models.BooleanField(default=False, help_text='Offered before the stage that someone prefers.')),
                ('reworded', models.BooleanField(default=False, help_text='What is asked changed after people had answered.')),
                ('tested', models.BooleanField(default=False, help_text='People must pass its test first.')),
                ('pass_mark', models.PositiveSmallIntegerField(default=75, help_text='In per cent.')),
                ('tries', models.PositiveSmallIntegerField(default=2)),
                ('check_rate', models.PositiveSmallIntegerField(default=0, help_text='The per cent of tasks that are checks.')),
                ('offered_to_members', models.BooleanField(default=False)),
                ('last_ticket', models.BigIntegerField(default=0)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='stages', to='tasks.study')),
            ],
            options={
                'ordering': ['position'],
            },
        ),
        migrations.AddField(
            model_name='question',
            name='stage',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='tasks.stage'),
        ),
        migrations.CreateModel(
            name='Cursor',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('ticket', models.BigIntegerField(default=0)),
                ('member', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='cursors', to='tasks.member')),
                ('stage', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='cursors', to='tasks.stage')),
            ],
        ),
        migrations.AddField(
            model_name='batch',
            name='stage',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='batches', to='tasks.stage'),
        ),
        migrations.AddField(
            model_name='attempt',
            name='stage',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='attempts', to='tasks.stage'),
        ),
        migrations.CreateModel(
            name='Task',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.BigIntegerField()),
                ('screens', models.PositiveIntegerField(default=1)),
                ('seconds', models.PositiveIntegerField(default=0, help_text='The estimated work of one assignment.')),
                ('slots', models.PositiveSmallIntegerField()),
                ('sizing', models.CharField(choices=[('stage', 'As many slots as its stage wants'), ('fixed', 'Its own number of slots'), ('loaded', 'Answered elsewhere, and never offered'), ('finished', 'Finished by a manager with the answers that it had')], default='stage', max_length=8)),
                ('stale', models.BooleanField(default=False)),
                ('taken', models.PositiveSmallIntegerField(default=0)),
                ('counted', models.PositiveSmallIntegerField(default=0)),
                ('ticket', models.BigIntegerField(help_text='Its place in the queue, while it has a free slot.', null=True)),
                ('stage', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='tasks.stage')),
            ],
        ),
        migrations.AddField(
            model_name='assignment',
            name='task',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='tasks.task'),
        ),
        migrations.CreateModel(
            name='Terms',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('consent', models.TextField(blank=True)),
                ('warning', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='tasks.study')),
            ],
        ),
        migrations.AddField(
            model_name='study',
            name='terms',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='tasks.terms'),
        ),
        migrations.AddField(
            model_name='member',
            name='accepted_terms',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='tasks.terms'),
        ),
        migrations.CreateModel(
            name='Acceptance',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('accepted_at', models.DateTimeField(auto_now_add=True)),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='acceptances', to='tasks.member')),
                ('terms', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='acceptances', to='tasks.terms')),
            ],
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.CharField(max_length=60)),
                ('digest', models.CharField(help_text='The secret itself is never stored.', max_length=64, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('used_at', models.DateTimeField(null=True)),
                ('person', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='tokens', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Visit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('remote_id', models.CharField(help_text='MTurk gives one id to several workers in turn.', max_length=100)),
                ('confirmed', models.BooleanField(default=False, help_text='Until then, its ids are only claims.')),
                ('outcome', models.CharField(choices=[('working', 'Not finished'), ('complete', 'Complete'), ('ran-out', 'The work ran out'), ('failed-test', 'Failed the test'), ('declined', 'Did not consent'), ('not-eligible', 'Not eligible'), ('limit-reached', 'Had done all that they could')], default='working', max_length=15)),
                ('status', models.CharField(choices=[('active', 'Active'), ('submitted', 'Submitted'), ('approved', 'Approved'), ('rejected', 'Rejected'), ('returned', 'Returned'), ('timed-out', 'Timed out'), ('other', 'Unknown to Goldsmith')], default='active', max_length=10)),
                ('started_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('seen_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('finished_at', models.DateTimeField(null=True)),
                ('submitted_at', models.DateTimeField(null=True)),
                ('decision', models.CharField(blank=True, choices=[('approve', 'Approve'), ('reject', 'Reject'), ('ask-return', 'Ask Return')], max_length=10)),
                ('reason', models.TextField(blank=True)),
                ('category', models.CharField(blank=True, max_length=40)),
                ('decision_sent', models.BooleanField(default=False)),
                ('problem', models.TextField(blank=True, help_text='Why the channel refused the decision.')),
                ('bonus_problem', models.TextField(blank=True, help_text='Why its latest bonus was not paid.')),
                ('noted', models.BooleanField(default=False, help_text='A manager has seen its flag and left it as it is.')),
                ('erased', models.BooleanField(default=False)),
                ('batch', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='visits', to='tasks.batch')),
                ('decided_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('exclusion', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='tasks.exclusion')),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='visits', to='tasks.member')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Payment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('reward', 'Reward'), ('bonus', 'Bonus')], default='reward', max_length=6)),
                ('state', models.CharField(choices=[('reserved', 'Reserved'), ('ordered', 'To be paid'), ('unknown', 'Outcome unknown'), ('paid', 'Paid'), ('released', 'Released')], default='reserved', max_length=8)),
                ('amount', models.DecimalField(decimal_places=2, default=Decimal('0'), max_digits=12)),
                ('fee', models.DecimalField(decimal_places=2, default=Decimal('0'), max_digits=12)),
                ('tax', models.DecimalField(decimal_places=2, default=Decimal('0'), max_digits=12)),
                ('token', models.CharField(default=tasks.models.people.new_token, max_length=64, unique=True)),
                ('remote_id', models.CharField(blank=True, max_length=100)),
                ('reason', models.TextField(blank=True, help_text="The worker reads a bonus's reason.")),
                ('note', models.TextField(blank=True, help_text='What went wrong, or who settled it.')),
                ('ordered_at', models.DateTimeField(auto_now_add=True)),
                ('sent_at', models.DateTimeField(help_text='The first call that may have paid it.', null=True)),
                ('paid_at', models.DateTimeField(null=True)),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='payments', to='tasks.batch')),
                ('ordered_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='payments', to='tasks.study')),
                ('visit', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='payments', to='tasks.visit')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddField(
            model_name='check',
            name='visit',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='checks', to='tasks.visit'),
        ),
        migrations.AddField(
            model_name='assignment',
            name='visit',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='assignments', to='tasks.visit'),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(condition=models.Q(('replaced_at', None)), fields=('assignment', 'screen'), name='one_answer_a_screen'),
        ),
        migrations.AddConstraint(
            model_name='checkanswer',
            constraint=models.UniqueConstraint(condition=models.Q(('replaced_at', None)), fields=('to',), name='one_answer_a_check'),
        ),
        migrations.AddConstraint(
            model_name='invitation',
            constraint=models.UniqueConstraint(fields=('study', 'role'), name='one_invitation_a_role'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(condition=models.Q(('due_at__isnull', False)), fields=['due_at'], name='jobs_due'),
        ),
        migrations.AddConstraint(
            model_name='job',
            constraint=models.UniqueConstraint(condition=models.Q(('routine', True)), fields=('study', 'name'), name='one_routine_job'),
        ),
        migrations.AddConstraint(
            model_name='posting',
            constraint=models.UniqueConstraint(fields=('batch', 'number'), name='posting_once'),
        ),
        migrations.AddConstraint(
            model_name='stage',
            constraint=models.UniqueConstraint(fields=('study', 'key'), name='stage_key_once'),
        ),
        migrations.AddConstraint(
            model_name='cursor',
            constraint=models.UniqueConstraint(fields=('member', 'stage'), name='one_cursor_a_stage'),
        ),
        migrations.AddIndex(
            model_name='attempt',
            index=models.Index(fields=['member', 'stage'], name='attempt_by_member'),
        ),
        migrations.AddConstraint(
            model_name='attempt',
            constraint=models.UniqueConstraint(condition=models.Q(('passed', None)), fields=('member', 'stage'), name='one_try_at_a_time'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(condition=models.Q(('ticket__isnull', False)), fields=['stage', 'ticket'], name='task_queue'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.UniqueConstraint(fields=('stage', 'number'), name='task_number_once'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.CheckConstraint(condition=models.Q(('counted__lte', models.F('taken')), ('taken__lte', models.F('slots'))), name='task_never_overfilled'),
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(fields=('study', 'number'), name='member_number_once'),
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(fields=('study', 'person'), name='member_person_once'),
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(condition=models.Q(('person', None)), fields=('study', 'source', 'label'), name='member_label_once'),
        ),
        migrations.AddConstraint(
            model_name='acceptance',
            constraint=models.UniqueConstraint(fields=('member', 'terms'), name='terms_accepted_once'),
        ),
        migrations.AddConstraint(
            model_name='token',
            constraint=models.UniqueConstraint(fields=('person', 'label'), name='token_label_once'),
        ),
        migrations.AddConstraint(
            model_name='visit',
            constraint=models.UniqueConstraint(fields=('batch', 'remote_id', 'member'), name='visit_once'),
        ),
        migrations.AddConstraint(
            model_name='visit',
            constraint=models.CheckConstraint(condition=models.Q(('confirmed', True), models.Q(('status', 'approved'), _negated=True), _connector='OR'), name='unconfirmed_never_approved'),
        ),
        migrations.AddConstraint(
            model_name='payment',
            constraint=models.UniqueConstraint(condition=models.Q(('kind', 'reward')), fields=('visit',), name='one_reward_a_visit'),
        ),
        migrations.AddConstraint(
            model_name='payment',
            constraint=models.CheckConstraint(condition=models.Q(('visit__isnull', False), ('state__in', ['reserved', 'released']), _connector='OR'), name='paid_to_someone'),
        ),
        migrations.AddConstraint(
            model_name='payment',
            constraint=models.CheckConstraint(condition=models.Q(('amount__gte', 0), ('fee__gte', 0), ('tax__gte', 0)), name='never_negative'),
        ),
        migrations.AddConstraint(
            model_name='check',
            constraint=models.UniqueConstraint(fields=('member', 'question'), name='checked_once'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['member', 'state'], name='assignment_by_member'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(condition=models.Q(('visit__isnull', False)), fields=['visit'], name='assignment_by_visit'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(condition=models.Q(('lease_until__isnull', False)), fields=['lease_until'], name='assignment_leases'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(fields=('task', 'member'), name='one_assignment_each'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(fields=('task', 'slot'), name='one_holder_a_slot'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('slot', None), models.Q(('state', 'held'), _negated=True)), models.Q(('excluded', False), ('slot__gte', 1), ('slot__isnull', False), ('state__in', ['held', 'complete'])), _connector='OR'), name='slot_fits_state'),
        ),
    ]
