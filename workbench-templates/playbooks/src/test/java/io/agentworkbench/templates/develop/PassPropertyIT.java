package io.agentworkbench.templates.develop;

import net.jqwik.api.PropertyDefaults;

/** The same property over more plays. */
@PropertyDefaults(tries = 40)
class PassPropertyIT extends PassPropertyTest {}
