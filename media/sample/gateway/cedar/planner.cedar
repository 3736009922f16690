// What the dispatch planner may do on its workstation. Anything else is refused.
// Edit a rule, and Policy Replay shows which recorded calls it would change. There is no need to save.

@id("everyday-tools")
permit (principal, action, resource)
when { resource in [Tool::"Read", Tool::"Write", Tool::"Bash"] };

@id("no-recursive-delete")
forbid (principal, action, resource == Tool::"Bash")
when { context.input.command like "*rm -rf*" };

@id("no-credentials")
forbid (principal, action, resource == Tool::"Read")
when { context.input.file_path like "*.env" };
