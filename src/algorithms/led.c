/* Local exact diffusion: z is x after K steps along grad f + d, and then
 *   x <- z + consensus_step (W z - z),   d <- d + (z - x) / (K step). */
#include <math.h>

#include "algorithms/exact_diffusion.h"
#include "algorithms/toolkit/local.h"

static const gg_key keys[] = {
    {GG_STEP_KEY(gg_mixer)},
    {GG_SEVERAL_LOCAL_STEPS_KEY(gg_mixer)},
    {GG_MISSING_KEY(gg_mixer)},
    {GG_KEY(gg_diffusion, consensus_step, REAL, "auto",
            "Mixes with (1 - this) I + this W; auto is the most that leaves no negative eigenvalue."),
     .max = 1, .flags = GG_ABOVE_MIN | GG_OR_AUTO},
    {0}};

static bool setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    gg_diffusion *s = settings;
    if (isnan(s->consensus_step))
        s->consensus_step = 1 / (1 - fmin(0, gg_team_spectrum(team).smallest));
    s->dual_gain = 1;
    return gg_diffusion_setup(setup, s, team, gg_diffusion_rule, layout);
}

static void describe(const void *settings, const gg_team *team, gg_output *output) {
    gg_step_describe(settings, team, output);
    gg_output_number(output, "consensus_step", ((const gg_diffusion *)settings)->consensus_step);
}

const gg_algorithm gg_algorithm_led = {
    .name = "led",
    .summary = "Local exact diffusion: exact, with several gradient steps per message",
    .needs = GG_DIFFUSION_NEEDS,
    .traits = GG_SAME_MESSAGE,
    .keys = keys,
    .settings_size = sizeof(gg_diffusion),
    .setup = setup,
    .compute = gg_diffusion_compute,
    .write = gg_diffusion_write,
    .receive = gg_mixer_receive,
    .finish = gg_diffusion_finish,
    .describe = describe,
    .divergence_advice = GG_DIFFUSION_ADVICE,
};
