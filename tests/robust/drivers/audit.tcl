# Builds audit.c, with a wrapper for each function that the Khronos headers declare.

namespace eval ::audit {
    variable headers {
        #define _GNU_SOURCE
        #define CL_TARGET_OPENCL_VERSION 300
        #include <CL/cl.h>
        #include <CL/cl_gl.h>
    }

    variable prelude {
        #include <dlfcn.h>
        int audit_enter(const char* function);
        void audit_leave(void);
        void audit_gain(const void* object, const char* kind);
        int audit_lose(const void* object, const char* kind);
        static const char kind_device_id[] = "device", kind_context[] = "context",
            kind_command_queue[] = "queue", kind_mem[] = "memory", kind_sampler[] = "sampler",
            kind_program[] = "program", kind_kernel[] = "kernel", kind_event[] = "event",
            kind_mapping[] = "mapping", kind_svm[] = "svm";
    }

    # A release that fails has still released, and a wait that fails has outlasted the work.
    variable act_though_failing {^cl(Release.*|SVMFree|Finish|WaitForEvents)$}

    # What a call that succeeds does to the references, where its name and types do not say.
    variable effects {
        clSVMAlloc {audit_gain(result, kind_svm);}
        clSVMFree {audit_lose(svm_pointer, kind_svm);}
        clEnqueueMapBuffer {audit_gain(result, kind_mapping);}
        clEnqueueMapImage {audit_gain(result, kind_mapping);}
        clEnqueueSVMMap {audit_gain(svm_ptr, kind_mapping);}
        clEnqueueUnmapMemObject {audit_lose(mapped_ptr, kind_mapping);}
        clEnqueueSVMUnmap {audit_lose(svm_ptr, kind_mapping);}
        clCreateSubDevices {
            const cl_uint made = num_devices_ret != NULL ? *num_devices_ret : num_devices;
            for (cl_uint i = 0; out_devices != NULL && i < made; ++i) {
                audit_gain(out_devices[i], kind_device_id);
            }
        }
    }
}

# Gives the library's path.
proc ::audit::build {} {
    variable headers
    variable prelude
    set source $headers$prelude
    set declarations [exec cc -E -P -x c - << $headers]
    foreach {- type name parameters} [regexp -all -inline \
        {extern\s+(\w+[\s*]+)(cl[A-Z]\w+)\s*\(([^;]*)\)\s*;} [WithoutAttributes $declarations]] {
        append source [Wrapper [string trim $type] $name $parameters]
    }
    set folder [tcltest::makeDirectory audit]
    exec cc -shared -fPIC -w -I[tcl::pkgconfig get includedir,runtime] -o $folder/audit.so \
        [project_file tests robust drivers audit.c] [tcltest::makeFile $source wrappers.c $folder] \
        -Wl,--no-as-needed -lOpenCL -ldl
    return $folder/audit.so
}

proc ::audit::WithoutAttributes {declarations} {
    regsub -all {__attribute__\(\(deprecated\)\)} $declarations {}
}

proc ::audit::NamesOf {parameters} {
    regsub -all {\(\s*\*\s*(\w+)\s*\)\s*\([^)]*\)} $parameters { \1} parameters
    lmap parameter [split [regsub {^void$} $parameters {}] ,] {
        lindex [regexp -inline {(\w+)[\s\[\]]*$} $parameter] 1
    }
}

proc ::audit::Effects {type name parameters} {
    variable effects
    set code [expr {[dict exists $effects $name] ? [dict get $effects $name] : ""}]
    if {[regexp {^cl_(context|command_queue|mem|sampler|program|kernel|event)$} $type -> kind]} {
        append code "audit_gain(result, kind_$kind);"
    }
    if {[string match clRetain* $name] && [regexp {cl_(\w+)\s+(\w+)} $parameters -> kind object]} {
        append code "audit_gain($object, kind_$kind);"
    }
    if {[regexp {cl_event\s*\*\s*event\M} $parameters]} {
        append code {audit_gain(event != NULL ? *event : NULL, kind_event);}
    }
    return $code
}

proc ::audit::Wrapper {type name parameters} {
    variable act_though_failing
    set names [NamesOf $parameters]
    set acts [expr {[regexp $act_though_failing $name] ? "1" : "fault == 0"}]
    if {[string match clRelease* $name] && [regexp {cl_(\w+)\s+(\w+)} $parameters -> kind object]} {
        set acts "audit_lose($object, kind_$kind)"
    }
    set call "real([join $names ,])"
    switch $type {
        void {
            lassign [list int "($call, 0)" 1 {}] result_type call succeeded ending
        }
        cl_int {
            lassign [list cl_int {result == CL_SUCCESS} {return fault != 0 ? fault : result;}] \
                result_type succeeded ending
        }
        default {
            lassign [list $type {result != NULL} {return result;}] result_type succeeded ending
        }
    }
    if {"errcode_ret" in $names} {
        set ending "if (fault != 0 && errcode_ret != NULL) *errcode_ret = fault; $ending"
    }
    subst {
        $type ${name}($parameters) {
            static __typeof__(&$name) real;
            real = real != NULL ? real : dlsym(RTLD_NEXT, "$name");
            const cl_int fault = audit_enter("$name");
            $result_type result = 0;
            if ($acts) {
                result = $call;
                if ($succeeded) {[Effects $type $name $parameters]}
            }
            audit_leave();
            $ending
        }
    }
}
