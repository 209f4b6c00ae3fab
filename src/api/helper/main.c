/* The process that libgossipgrid starts, so that it need not fork its caller. */
#include "api/helper/helper.h"

int main(void) {
    return gg_helper_main();
}
