DROP FUNCTION IF EXISTS metacan_internal.is_known_policy, metacan_internal.add_policy(jsonb);
