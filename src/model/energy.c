/* The `energy` section. */
#include "model/stages.h"

const gg_key gg_energy_keys[] = {
    {GG_KEY(gg_energy, idle_watts, REAL, "0", "The power of an agent or a server while it waits."), .max = 1e12},
    {GG_KEY(gg_energy, busy_watts, REAL, "auto", "Its whole power while it computes; auto is idle_watts."), .max = 1e12,
     .flags = GG_OR_AUTO},
    {GG_KEY(gg_energy, joules_per_byte, REAL, "0", "The cost of sending and receiving one byte."), .max = 1e12},
    {0}};

bool gg_energy_read(gg_model *model, gg_setup *setup) {
    gg_energy *energy = &model->energy;
    if (!gg_setup_bind(setup, gg_energy_keys, energy))
        return false;
    if (isnan(energy->busy_watts))
        energy->busy_watts = energy->idle_watts;
    return energy->busy_watts >= energy->idle_watts ||
           gg_setup_reject(setup, "busy_watts", "busy_watts is the whole power, so it cannot be below idle_watts");
}
