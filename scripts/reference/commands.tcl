# The commands that are not in the function table, by package: the usage, the page of docs/ and a
# sentence for each. tests/manual/reference.test compares them with the packages.

namespace eval ::reference {
    variable commands {
        pinion {
            {pinion::vexpr script} language
                "Runs a script of array statements on the caller's variables."
            {pinion::vproc name args body} language
                "Defines a procedure whose body is such a script."
            {pinion::kernel name parameters body ?-helpers code? ?-unchecked boolean?} kernels
                "Makes a command from an OpenCL C kernel."
            {pinion::help ?function?} functions
                "Lists the functions, or describes one."
            {pinion::devices} devices
                "A dict for each OpenCL device."
            {pinion::device ?which?} devices
                "The current device's dict, after choosing another if one is named."
            {pinion::with_device which script} scaling
                "Runs a Tcl script with another device current."
            {pinion::sync} devices
                "Waits for every device."
            {pinion::configure ?-option? ?value -option value ...?} devices
                "Reads or changes the settings."
            {pinion::stats ?reset?} devices
                "Counts of launches, builds, transfers and memory."
            {pinion::explain script} devices
                "The kernels that a script becomes."
            {pinion::profile script} devices
                "The time of each kernel and transfer of a script."
            {pinion::tiled command ?array? ?-option value ...?} scaling
                "Applies a command to an array or a file, slab by slab."
            {pinion::plot ?x? ?y? ?-option value ...?} plots
                "Draws a plot in a file or a window, or gives a command that builds one."
            {pinion::context} opencl-memory
                "The opencl handle of the context in which arrays live."
            {pinion::queue} opencl-memory
                "The opencl handle of the queue that works on arrays."
        }
        pinion::tk {
            {pinion::show array ?-option value ...?} tk
                "Opens a viewer on an array."
            {pinion::tk::put photo image ?-option value ...?} tk
                "Replaces the pixels of a Tk photo."
            {pinion::tk::get photo ?-option value ...?} tk
                "The pixels of a Tk photo."
        }
        pinion::gl {
            {pinion::gl::texture2d ?-name name?} opengl
                "A handle for a 2-D texture that holds an array."
            {pinion::gl::texture3d ?-name name?} opengl
                "A handle for a 3-D texture that holds an array."
            {pinion::gl::buffer ?-name name?} opengl
                "A handle for a buffer that holds an array."
            {pinion::gl::share} opengl
                "Whether the current device shares memory with the current OpenGL context."
        }
        pinion::mpi {
            {pinion::mpi::rank} mpi
                "This rank's number, from 0."
            {pinion::mpi::size} mpi
                "The number of ranks."
            {pinion::mpi::node_rank} mpi
                "This rank's number among those on its machine."
            {pinion::mpi::send array rank} mpi
                "Sends an array to another rank."
            {pinion::mpi::receive rank} mpi
                "The next array from another rank."
            {pinion::mpi::barrier} mpi
                "Waits for every rank."
            {pinion::mpi::broadcast ?array? ?-root rank?} mpi
                "Gives every rank the root's array."
            {pinion::mpi::scatter ?array? ?-option value ...?} mpi
                "Gives each rank a part of the first axis."
            {pinion::mpi::gather part ?-option value ...?} mpi
                "Gives the root the parts, joined along the first axis."
            {pinion::mpi::allreduce reduction array} mpi
                "Gives every rank the sum, prod, min or max at each position."
            {pinion::mpi::halo varName rows ?-wrap boolean?} mpi
                "Refreshes a part's copy of its neighbours' rows."
        }
        opencl {
            {opencl::getPlatformID ?number?} opencl
                "The number of platforms, or one of them."
            {opencl::getDeviceID platform type ?number?} opencl
                "The number of a platform's devices, or one of them."
            {opencl::createSubDevices device scheme value} opencl
                "The parts of a device."
            {opencl::createContext devices platform ?-option value ...?} opencl
                "A context for some devices."
            {opencl::createContextFromType platform type ?-option value ...?} opencl
                "A context for the devices of a type."
            {opencl::createCommandQueue context device ?-option value ...?} opencl
                "A queue."
            {opencl::defineStruct name fields} opencl-memory
                "Defines a type, and gives its declaration in OpenCL C."
            {opencl::defineAlias name type} opencl-memory
                "The same for a typedef."
            {opencl::typeInfo type} opencl-memory
                "The size and layout of a type."
            {opencl::createBuffer context flags type length ?-option value ...?} opencl-memory
                "A buffer."
            {opencl::createBufferFromArray context flags data ?-option value ...?} opencl-memory
                "A buffer that holds the data."
            {opencl::createSubBuffer buffer flags offset length} opencl-memory
                "A part of a buffer."
            {opencl::createSVMBuffer context flags type length} opencl-memory
                "A buffer in shared virtual memory."
            {opencl::createImage context flags format type width ?height? ?depth? ?-buffer buffer?} opencl-memory
                "An image."
            {opencl::getSupportedImageFormats context flags type} opencl-memory
                "The formats that an image may have."
            {opencl::createSampler context ?-option value ...?} opencl-memory
                "A sampler."
            {opencl::createProgramWithSource context source} opencl-kernels
                "A program to build."
            {opencl::createProgramWithBinary context devices binaries} opencl-kernels
                "The same from binaries."
            {opencl::createProgramWithIL context bytes} opencl-kernels
                "The same from SPIR-V."
            {opencl::createProgramWithBuiltInKernels context devices names} opencl-kernels
                "A program of a device's own kernels."
            {opencl::linkProgram context programs ?option ...?} opencl-kernels
                "A program from compiled ones."
            {opencl::createKernel program name} opencl-kernels
                "A kernel of a built program."
            {opencl::createKernelsInProgram program} opencl-kernels
                "A dict of all its kernels."
            {opencl::waitForEvents events} opencl-events
                "Blocks until the events end."
            {opencl::await event} opencl-events
                "A command's result; the event loop runs until then."
            {opencl::createUserEvent context} opencl-events
                "An event that the script ends."
            {opencl::createFromGLBuffer context flags type name} opencl-coverage
                "A buffer that is one of OpenGL's."
            {opencl::createFromGLTexture context flags target name ?-option value ...?} opencl-coverage
                "An image that is one of OpenGL's textures."
            {opencl::createFromGLRenderbuffer context flags name} opencl-coverage
                "The same for a renderbuffer."
            {opencl::getGLObjectInfo memory} opencl-coverage
                "The OpenGL object behind a buffer or an image."
            {opencl::getGLContextInfo platform key} opencl-coverage
                "The devices that can share with the current OpenGL context."
        }
        TclOpenCL {
            {TclOpenCL::platforms ?index?} tclopencl
                "A list of Platform objects, or one."
            {TclOpenCL::program name body} tclopencl
                "Defines a class of programs from kernels."
            {TclOpenCL::Context new platform deviceList} tclopencl
                "A context."
            {TclOpenCL::CommandQueue new context device ?-option value ...?} tclopencl
                "A queue."
            {TclOpenCL::Buffer new context array ?-option value ...?} tclopencl
                "A buffer that holds a copy of an array."
            {TclOpenCL::Program new context source} tclopencl
                "A program to build."
        }
        vectcl {
            {vectcl::vexpr script} migrating
                "The same as pinion::vexpr."
            {vectcl::vproc name args body} migrating
                "The same as pinion::vproc."
            {numarray subcommand ?arg ...?} migrating
                "VecTcl's functions, as an ensemble."
        }
    }
}
