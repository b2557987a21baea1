/* What surrounds every screen: the campaign's state, the tabs, the status line and the keys. */
#pragma once

#include "ui/core/app.h"

/* Returns the room for the screen, which is empty if the terminal is too small. */
Rect frame_draw(const App *app, Surface *surface);

Style campaign_state_style(CampaignState state);
