# The image for PrairieLearn's external grader. Build packaging/container/Dockerfile as "warpgrade"
# first, then from this folder:
#   docker build -t YOUR-REGISTRY/warpgrade-prairielearn .

FROM warpgrade
# Where the container has no other sandbox, root runs students' programs as another user.
USER root
COPY --chmod=755 run /usr/local/bin/warpgrade-prairielearn
# This leaves precompiled headers in the image.
RUN grade histogram --backend cpu --no-sandbox
