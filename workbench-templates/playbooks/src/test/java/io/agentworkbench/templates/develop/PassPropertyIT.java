package io.agentworkbench.templates.develop;

import net.jqwik.api.PropertyDefaults;

/** The same property over more plays. */
@PropertyDefaults(tries = 60)
class PassPropertyIT extends PassPropertyTest {}
