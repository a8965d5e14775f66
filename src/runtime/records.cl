// How a struct reaches a kernel, from a `KernelArg::record`:
//
//     kernel void scale(global float* values, RECORD(Job, job)) {
//         OPEN_RECORD(Job, job);
//         values[get_global_id(0)] *= job.factor;
//     }
//
// Defines: RECORDS_BY_VALUE  0 for a driver that gets it in a buffer

#if RECORDS_BY_VALUE
#define RECORD(Type, name) const Type name
#define OPEN_RECORD(Type, name)
#else
#define RECORD(Type, name) constant Type* name##_record
#define OPEN_RECORD(Type, name) const Type name = *name##_record
#endif
