/* What `doctor` found, as JSON. */
#pragma once

#include "measure/doctor.h"

#include <json.h>

json_object *doctor_to_json(const DoctorReport *report);
