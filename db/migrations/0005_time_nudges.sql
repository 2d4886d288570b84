-- An owner who chose which nudges to get could not yet choose those at a to-do's time.
UPDATE `settings` SET `value` = json_insert(`value`, '$[#]', 'time') WHERE `name` = 'nudgeKinds' AND `value` <> '[]';
